package pdfium

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
)

// ErrCrashed reports that PDFium stopped, which it does when it runs out of memory.
var ErrCrashed = errors.New("the PDF is damaged, or needs more memory than it may take")

// pointer is an address in an instance's memory. It is also the type of every argument.
type pointer = uint64

// scratchBytes is the room for results, and so the longest string that is read.
const scratchBytes = 64 << 10

// instance is one running PDFium. After its first error every call returns zero,
// so callers check err once, when they are done.
type instance struct {
	ctx       context.Context
	module    api.Module
	memory    *memory
	functions map[string]api.Function
	stack     [10]uint64
	scratch   pointer
	err       error
}

func newInstance(ctx context.Context, file []byte) (*instance, error) {
	if err := Prepare(ctx, nil); err != nil {
		return nil, err
	}
	// The file itself counts, though it lies outside.
	reserved, err := reserve(max(limit.PDFMemory-len(file), limit.PDFMemory/2))
	if err != nil {
		return nil, fmt.Errorf("cannot reserve memory for the PDF reader: %w", err)
	}
	in := &instance{ctx: context.WithValue(ctx, fileKey{}, file), memory: &memory{reserved: reserved}, functions: map[string]api.Function{}}
	allocator := api.MemoryAllocatorFunc(func(_, _ uint64) api.LinearMemory { return in.memory })
	config := wazy.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithFS(fontFolder())
	e := shared.engine
	if in.module, err = e.runtime.InstantiateModule(api.WithMemoryAllocator(in.ctx, allocator), e.module, config); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the PDF reader: %w", err), ctx.Err(), release(reserved))
	}
	in.call("FPDF_InitLibrary")
	in.scratch = in.allocate(scratchBytes)
	return in, nil
}

func (in *instance) close() error {
	return errors.Join(in.module.Close(context.Background()), release(in.memory.reserved))
}

// call runs an exported function whose result, if it has one, has 32 bits.
func (in *instance) call(name string, arguments ...uint64) uint64 {
	if in.err != nil {
		return 0
	}
	f, known := in.functions[name]
	if !known {
		f = in.module.ExportedFunction(name)
		in.functions[name] = f
	}
	copy(in.stack[:], arguments)
	if f.CallWithStack(in.ctx, in.stack[:]) != nil || in.memory.ranOut {
		if in.err = in.ctx.Err(); in.err == nil {
			in.err = ErrCrashed
		}
		return 0
	}
	return uint64(uint32(in.stack[0]))
}

func (in *instance) int(name string, arguments ...uint64) int {
	return int(int32(in.call(name, arguments...)))
}

func (in *instance) bool(name string, arguments ...uint64) bool {
	return in.call(name, arguments...) != 0
}

// allocate returns zeroed memory.
func (in *instance) allocate(size int) pointer {
	p := in.call("calloc", 1, uint64(size))
	if p == 0 && in.err == nil {
		in.err = ErrCrashed
	}
	return p
}

// bytes returns a view of memory, which is valid until the instance is closed.
func (in *instance) bytes(p pointer, size int) []byte {
	if p+uint64(size) > uint64(len(in.memory.reserved)) {
		in.err, p = ErrCrashed, 0
	}
	return in.memory.reserved[p : p+uint64(size)]
}

// slot is the address of the nth result of four bytes. A double takes two.
func (in *instance) slot(n int) pointer { return in.scratch + 4*uint64(n) }

func (in *instance) uintAt(n int) uint64 {
	return uint64(binary.LittleEndian.Uint32(in.bytes(in.slot(n), 4)))
}

func (in *instance) floatAt(n int) float64 {
	return float64(math.Float32frombits(uint32(in.uintAt(n))))
}

func (in *instance) doubleAt(n int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(in.bytes(in.slot(n), 8)))
}

// rect reads four floats: two opposite corners.
func (in *instance) rect() geom.Rect {
	return geom.Between(geom.Point{X: in.floatAt(0), Y: in.floatAt(1)}, geom.Point{X: in.floatAt(2), Y: in.floatAt(3)})
}

func (in *instance) matrix() geom.Matrix {
	return geom.Matrix{A: in.floatAt(0), B: in.floatAt(1), C: in.floatAt(2), D: in.floatAt(3), E: in.floatAt(4), F: in.floatAt(5)}
}

// putFloats writes arguments from the nth slot on, and returns their address.
func (in *instance) putFloats(n int, values ...float64) pointer {
	for i, v := range values {
		binary.LittleEndian.PutUint32(in.bytes(in.slot(n+i), 4), math.Float32bits(float32(v)))
	}
	return in.slot(n)
}

// The scratch space holds numbers, then a key, then a string result.
const (
	keyOffset    = 64
	stringOffset = 128
	stringBytes  = scratchBytes - stringOffset
)

// key writes the name of a dictionary's entry, and returns its address.
func (in *instance) key(name string) pointer {
	copy(in.bytes(in.scratch+keyOffset, stringOffset-keyOffset), name+"\x00")
	return in.scratch + keyOffset
}

// result returns the string that a call left, given its size. PDFium writes
// nothing if the string does not fit.
func (in *instance) result(size uint64) []byte {
	if size > stringBytes {
		return nil
	}
	return in.bytes(in.scratch+stringOffset, int(size))
}

// callForBytes runs a function that takes a buffer and its length last, and returns a size.
func (in *instance) callForBytes(name string, arguments ...uint64) []byte {
	return in.result(in.call(name, append(arguments, in.scratch+stringOffset, stringBytes)...))
}

// callWithSize is callForBytes for a function that leaves the size in a further argument.
func (in *instance) callWithSize(name string, arguments ...uint64) []byte {
	if !in.bool(name, append(arguments, in.scratch+stringOffset, stringBytes, in.slot(0))...) {
		return nil
	}
	return in.result(in.uintAt(0))
}

func fromC(b []byte) string { return strings.TrimRight(string(b), "\x00") }

func fromUTF16(b []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = order.Uint16(b[2*i:])
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}

func wide(b []byte) string { return fromUTF16(b, binary.LittleEndian) }

func floatArgument(v float64) uint64 { return api.EncodeF32(float32(v)) }
