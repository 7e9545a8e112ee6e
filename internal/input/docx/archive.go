package docx

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/refusal"
)

var errDamaged = &refusal.Error{Reason: "the Word file is damaged or incomplete", Hint: "download it again, or use another source"}

// archive is the zip file of a document. After an error its parts are empty.
type archive struct {
	ctx   context.Context
	files map[string]*zip.File // by [partName]
	// repeated has the names of several files. Word might show any one of them.
	repeated map[string]bool
	err      error

	bytes, elements int // unpacked so far
}

// part is one XML file. A missing one has a nil root, which has no children.
type part struct {
	root      *node
	relations map[string]relation // by id
}

// relation leads to the name of a part, or to a URL that is never loaded.
type relation struct {
	kind, target string
	isExternal   bool
}

func openArchive(ctx context.Context, body []byte) (*archive, error) {
	if bytes.HasPrefix(body, []byte(compoundSignature)) {
		return nil, compoundRefusal(body)
	}
	r, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no file is ever written
		return nil, errDamaged
	}
	a := &archive{ctx: ctx, files: map[string]*zip.File{}, repeated: map[string]bool{}}
	folder := packageFolder(r.File)
	for _, f := range r.File {
		if name, isInside := strings.CutPrefix(partName(f.Name), folder); isInside {
			a.repeated[name], a.files[name] = a.files[name] != nil, f
		}
	}
	return a, nil
}

// partName gives one spelling to the name of a file in the zip, and to a relation's target.
func partName(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/")))[1:]
}

// packageFolder returns "", or the one folder that holds a document which was unpacked and zipped again.
func packageFolder(files []*zip.File) string {
	var folders []string
	for _, f := range files {
		if folder, found := strings.CutSuffix("/"+partName(f.Name), "/_rels/.rels"); found {
			folders = append(folders, folder)
		}
	}
	if len(folders) != 1 || folders[0] == "" {
		return ""
	}
	return folders[0][1:] + "/"
}

// Memory estimates what reading a file takes, from the sizes that its parts declare.
func Memory(body []byte) int {
	const perUnzippedByte = 12
	unzipped := 0
	if a, err := openArchive(context.Background(), body); err == nil {
		for name, f := range a.files {
			if !strings.Contains(name, "/media/") {
				unzipped = min(unzipped+int(min(f.UncompressedSize64, limit.WordBytes)), limit.WordBytes)
			}
		}
	}
	return len(body) + perUnzippedByte*unzipped
}

func notRead(what, advice string) error {
	return &refusal.Error{Reason: refusal.NotText, Hint: "this is " + what + ", which is not read: " + advice}
}

// compoundRefusal names a compound file by the streams in its directory.
func compoundRefusal(body []byte) error {
	for _, kind := range [...][3]string{
		{"EncryptedPackage", "an encrypted Office file", "remove its password"},
		{"__substg1.0_", "an Outlook message (.msg)", "save it as .eml"},
		{"PowerPoint Document", "a PowerPoint 97 presentation (.ppt)", "save it as PDF"},
		{"WordDocument", "a Word 97 file (.doc)", "save it as .docx or PDF"},
		{"Workbook", "an Excel 97 workbook (.xls)", "save it as CSV or PDF"},
	} {
		if inUTF16 := strings.Join(strings.Split(kind[0], ""), "\x00"); bytes.Contains(body, []byte(inUTF16)) {
			return notRead(kind[1], kind[2])
		}
	}
	return notRead("an old Office file or an installer", "save a document as .docx or PDF")
}

// notWord returns the error for an archive that has no Word document.
func (a *archive) notWord() error {
	switch {
	case a.files["xl/workbook.xml"] != nil || a.files["xl/workbook.bin"] != nil:
		return notRead("an Excel workbook (.xlsx)", "save it as CSV or PDF")
	case a.files["ppt/presentation.xml"] != nil:
		return notRead("a PowerPoint presentation (.pptx)", "save it as PDF")
	case a.files["meta-inf/manifest.xml"] != nil:
		return notRead("an OpenDocument file (.odt, .ods or .odp)", "save it as .docx or PDF")
	case a.err != nil:
		return a.err
	}
	return notRead("an archive without a Word document", "unpack it")
}

func (a *archive) mainPart() *part {
	return a.related(&part{relations: a.relationsOf("")}, "officeDocument")
}

// related returns the part of some kind that another leads to.
func (a *archive) related(from *part, kind string) *part {
	for _, id := range slices.Sorted(maps.Keys(from.relations)) {
		if r := from.relations[id]; r.kind == kind && !r.isExternal {
			return a.part(r.target)
		}
	}
	return &part{}
}

func (a *archive) part(name string) *part {
	return &part{root: a.parse(name), relations: a.relationsOf(name)}
}

func (a *archive) relationsOf(name string) map[string]relation {
	folder, file := path.Split(strings.ReplaceAll(name, `\`, "/"))
	relations := map[string]relation{}
	for n := range a.parse(folder + "_rels/" + file + ".rels").all("rel:Relationship") {
		r := relation{kind: path.Base(n.attribute("Type")), target: n.attribute("Target"), isExternal: n.attribute("TargetMode") == "External"}
		switch {
		case r.isExternal:
		case strings.HasPrefix(r.target, "/"):
			r.target = path.Clean(r.target)[1:]
		default:
			r.target = path.Join(folder, r.target)
		}
		relations[n.attribute("Id")] = r
	}
	return relations
}

func (a *archive) parse(name string) *node {
	f := a.files[partName(name)]
	if a.err == nil && a.repeated[partName(name)] {
		a.err = errDamaged
	}
	if f == nil || a.err != nil {
		return nil
	}
	var text string
	var root *node
	if text, a.err = a.unpack(f); a.err == nil {
		root, a.err = parseXML(a.ctx, text, &a.elements)
	}
	return root
}

// unpack can trust the declared size, since package zip fails once a file runs past it.
func (a *archive) unpack(f *zip.File) (string, error) {
	if f.UncompressedSize64 > uint64(limit.WordBytes-a.bytes) {
		return "", limit.Exceeded("unzipped bytes of a Word file", limit.WordBytes)
	}
	a.bytes += int(f.UncompressedSize64)
	const isEncrypted = 1 // among the flags
	if f.Flags&isEncrypted != 0 {
		return "", notRead("a zip file with a password", "save the document without one")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return "", notRead("a zip file with a compression that Word does not write", "zip it again with Deflate")
	}
	if err != nil {
		return "", errDamaged
	}
	content, err := io.ReadAll(r)
	if errors.Join(err, r.Close()) != nil {
		return "", errDamaged
	}
	text, _, err := dom.Decode(content, "", false)
	return text, err
}
