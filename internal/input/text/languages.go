package text

import (
	"slices"
	"strings"

	"example.com/plainview/internal/model/document"
)

// language is a kind of text. The lists are separated by spaces.
type language struct {
	// name follows the code fence, and may be empty.
	name string
	// extensions are in lower case, without the dot.
	extensions string
	// subtypes are those of text/ and application/, without "x-".
	subtypes string
	// isProse is false for programs, whose text is scanned as code.
	isProse bool
}

const markdown = "markdown"

var plain = language{extensions: "txt text log out asc pem sum lock srt sbv ass po pot man 1 5 8", subtypes: "plain log subrip pem-file", isProse: true}

var languages = []language{
	plain,
	{markdown, "md markdown mdx mdown mkd qmd rmd", "markdown", true},
	{"rst", "rst", "rst prs.fallenstein.rst", true},
	{"asciidoc", "adoc asciidoc", "asciidoc", true},
	{"org", "org", "org", true},
	{"tex", "tex sty cls ltx", "tex latex", true},
	{"bibtex", "bib", "bibtex", true},
	{"vtt", "vtt", "vtt", true},
	{"ics", "ics ical", "calendar", true},
	{"vcard", "vcf", "vcard", true},
	{"yaml", "yaml yml cff", "yaml", true},
	{"toml", "toml", "toml", true},
	{"ini", "ini cfg conf properties env editorconfig desktop service", "", true},
	{"html", "html htm shtml xhtml xht", "", true},

	{"diff", "diff patch", "diff patch", false},
	{"python", "py pyi pyw pyx", "python python3 script.python", false},
	{"javascript", "js mjs cjs", "javascript ecmascript node", false},
	{"typescript", "ts mts cts", "typescript", false},
	{"jsx", "jsx", "jsx", false},
	{"tsx", "tsx", "tsx", false},
	{"vue", "vue", "", false},
	{"svelte", "svelte", "", false},
	{"css", "css", "css", false},
	{"scss", "scss sass less", "scss sass", false},
	{"go", "go", "go", false},
	{"", "mod work gitignore gitattributes dockerignore", "", false},
	{"rust", "rs", "rust", false},
	{"c", "c h", "c csrc chdr", false},
	{"cpp", "cc cpp cxx hh hpp hxx cu ino", "c++ c++src c++hdr", false},
	{"objc", "m mm", "objcsrc", false},
	{"csharp", "cs", "csharp", false},
	{"fsharp", "fs fsx", "", false},
	{"java", "java", "java java-source", false},
	{"kotlin", "kt kts", "kotlin", false},
	{"scala", "scala sbt", "scala", false},
	{"groovy", "groovy gradle", "groovy", false},
	{"swift", "swift", "swift", false},
	{"dart", "dart", "dart vnd.dart", false},
	{"ruby", "rb rake gemspec", "ruby", false},
	{"php", "php", "php httpd-php httpd-php-source", false},
	{"perl", "pl pm", "perl", false},
	{"lua", "lua", "lua", false},
	{"r", "r", "", false},
	{"julia", "jl", "", false},
	{"haskell", "hs", "haskell", false},
	{"ocaml", "ml mli", "", false},
	{"elixir", "ex exs", "", false},
	{"erlang", "erl hrl", "", false},
	{"clojure", "clj cljs edn", "", false},
	{"lisp", "lisp el scm rkt", "", false},
	{"zig", "zig", "", false},
	{"nix", "nix", "", false},
	{"fortran", "f f90", "fortran", false},
	{"asm", "asm s", "asm", false},
	{"solidity", "sol", "", false},
	{"sh", "sh bash zsh fish ksh", "sh shellscript csh", false},
	{"powershell", "ps1 psm1", "", false},
	{"bat", "bat cmd", "", false},
	{"tcl", "tcl", "tcl", false},
	{"vim", "vim", "", false},
	{"sql", "sql", "sql", false},
	{"graphql", "graphql gql", "graphql", false},
	{"proto", "proto", "", false},
	{"hcl", "tf tfvars hcl", "", false},
	{"cmake", "cmake", "cmake", false},
	{"make", "mk", "makefile", false},
	{"dockerfile", "dockerfile", "", false},
}

// wellKnownNames gives the extension that a file of that name is read as.
var wellKnownNames = map[string]string{
	"readme": "md", "changelog": "md", "llms.txt": "md", "llms-full.txt": "md", "llms-small.txt": "md",
	"makefile": "mk", "gnumakefile": "mk", "cmakelists.txt": "cmake", "dockerfile": "dockerfile", "containerfile": "dockerfile",
	"gemfile": "rb", "rakefile": "rb", "jenkinsfile": "groovy",
}

// Extensions lists the extensions of text files, for the table of readers.
func Extensions() []string {
	var all []string
	for _, l := range languages {
		all = append(all, strings.Fields(l.extensions)...)
	}
	return all
}

// Types lists the media types of text, for the table of readers.
func Types() []string {
	all := []string{"text/*", "application/*+yaml"}
	for _, l := range languages {
		for subtype := range strings.FieldsSeq(l.subtypes) {
			all = append(all, "application/"+subtype, "application/x-"+subtype)
		}
	}
	return all
}

// languageOf goes by the file's whole name, then its extension, then its type.
func languageOf(raw document.Raw) language {
	name := strings.ToLower(raw.Name[strings.LastIndexAny(raw.Name, `/\`)+1:])
	extension := name[strings.LastIndexByte(name, '.')+1:]
	if extension == name {
		extension = ""
	}
	_, subtype, _ := strings.Cut(raw.MediaType, "/")
	for _, matches := range []func(language) bool{
		func(l language) bool { return isListed(wellKnownNames[name], l.extensions) },
		func(l language) bool { return isListed(extension, l.extensions) },
		func(l language) bool { return isListed(strings.TrimPrefix(subtype, "x-"), l.subtypes) },
	} {
		if i := slices.IndexFunc(languages, matches); i >= 0 {
			return languages[i]
		}
	}
	return plain
}

func isListed(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}
