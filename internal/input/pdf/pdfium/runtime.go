// Package pdfium runs PDFium as WebAssembly. Each document gets an instance of its
// own, with bounded memory, no network and none of the host's files.
package pdfium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	_ "unsafe" // for go:linkname

	_ "github.com/klippa-app/go-pdfium/experimental/wazy" // links the module in
	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"
	"github.com/samyfodil/wazy/imports/wasi_snapshot_preview1"

	"example.com/plainview/internal/base/statefile"
)

// wasm is go-pdfium's build of PDFium, which it does not export. Its own bindings
// hide PDFium's pointers, and without them no character can be traced to its object.
//
//go:linkname wasm github.com/klippa-app/go-pdfium/internal/pdfium_wasm.Module
var wasm []byte

// engine is PDFium as machine code. One serves the whole process.
type engine struct {
	runtime wazy.Runtime
	module  wazy.CompiledModule
}

var shared struct {
	once   sync.Once
	ready  chan struct{}
	engine *engine
	err    error

	isCompiling atomic.Bool
}

// Prepare loads PDFium's machine code from the user's cache folder. If it is not
// there, Prepare calls announce, unless nil, and compiles it, which takes seconds.
// That goes on when ctx ends, so that a later call finds it done.
func Prepare(ctx context.Context, announce func()) error {
	shared.once.Do(func() {
		shared.ready = make(chan struct{})
		go func() {
			defer close(shared.ready)
			shared.engine, shared.err = loadOrCompile(announce)
		}()
	})
	select {
	case <-shared.ready:
		return shared.err
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) && shared.isCompiling.Load() {
			return errors.New("the PDF reader was not compiled in time: read one PDF with a longer --timeout")
		}
		return ctx.Err()
	}
}

func loadOrCompile(announce func()) (*engine, error) {
	dir, err := cacheDir()
	if err == nil {
		if e, err := startCached(wazy.NewCompilationCacheWithDirReadOnly, dir); err == nil {
			return e, nil
		} else if errors.Is(err, wazy.ErrCompilationCacheCorrupt) {
			statefile.Sweep(dir, 0)
		}
	}
	shared.isCompiling.Store(true)
	if announce != nil {
		announce()
	}
	defer collectOften()()
	if err == nil {
		if e, err := startCached(wazy.NewCompilationCacheWithDir, dir); err == nil {
			return e, nil
		}
	}
	// Without a folder to write to, as in a read-only container, each process compiles.
	return start(wazy.NewCompilationCache())
}

// collectOften keeps the compiler's garbage, some 700 MB, from piling up beside a
// large file. It changes the collector's pace for the whole process, until restore.
func collectOften() (restore func()) {
	const percent = 25
	before := debug.SetGCPercent(percent)
	return func() {
		debug.SetGCPercent(before)
		debug.FreeOSMemory()
	}
}

// cacheDir returns a folder that only its owner can use, since what it holds is run.
func cacheDir() (string, error) {
	dir, err := statefile.Dir("pdfium")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, statefile.DirMode); err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, statefile.DirMode) // which fails for another user's folder
}

func startCached(open func(dir string) (wazy.CompilationCache, error), dir string) (*engine, error) {
	cache, err := open(dir)
	if err != nil {
		return nil, err
	}
	return start(cache)
}

func start(cache wazy.CompilationCache) (*engine, error) {
	ctx := context.Background()
	config := wazy.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | api.CoreFeatureExceptionHandling). // for setjmp
		WithDebugInfoEnabled(false).
		WithCompilationCache(cache)
	e := &engine{runtime: wazy.NewRuntimeWithConfig(ctx, config)}
	var err error
	if e.module, err = e.runtime.CompileModule(ctx, wasm); err == nil {
		err = e.provideImports(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the PDF reader: %w", err), e.runtime.Close(ctx), cache.Close(ctx))
	}
	return e, nil
}

// provideImports lets PDFium read its document. Its other callbacks, with which a
// form would open links or set timers, do nothing.
func (e *engine) provideImports(ctx context.Context) error {
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, e.runtime); err != nil {
		return err
	}
	env := e.runtime.NewHostModuleBuilder("env")
	for _, f := range e.module.ImportedFunctions() {
		module, name, _ := f.Import()
		if module != "env" {
			continue
		}
		callback := api.GoModuleFunc(func(_ context.Context, _ api.Module, stack []uint64) { clear(stack) })
		if name == "FPDF_FILEACCESS_CB" {
			callback = readBlock
		}
		env.NewFunctionBuilder().WithGoModuleFunction(callback, f.ParamTypes(), f.ResultTypes()).Export(name)
	}
	_, err := env.Instantiate(ctx)
	return err
}

type fileKey struct{}

// readBlock is FPDF_FILEACCESS's m_GetBlock. With it, a large file need not be
// copied into PDFium's memory.
func readBlock(ctx context.Context, m api.Module, stack []uint64) {
	file, _ := ctx.Value(fileKey{}).([]byte)
	start, buffer, size := uint64(uint32(stack[1])), uint32(stack[2]), uint64(uint32(stack[3]))
	stack[0] = 0
	if start+size <= uint64(len(file)) && m.Memory().Write(buffer, file[start:start+size]) {
		stack[0] = 1
	}
}
