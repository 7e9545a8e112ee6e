package script

import "strings"

// MayChangeVisibility reports whether code names a property or a method by which
// scripts hide and show text. It does not parse the code.
func MayChangeVisibility(code string) bool {
	if isJQuery(code) {
		return false
	}
	for rest, found := code, true; found; {
		_, rest, found = strings.Cut(rest, ".")
		name := leadingName(rest)
		if name == "style" || name == "classList" || name == "setAttribute" || name == "removeAttribute" || name == "toggleAttribute" ||
			changingProperty(name) || changingMethod(name) && strings.HasPrefix(rest[len(name):], "(") {
			return true
		}
	}
	return strings.Contains(code, "eval(")
}

// isJQuery knows the library by its banner. Its methods are built in.
func isJQuery(code string) bool {
	const bannerBytes, leastBytes = 100, 30_000
	return len(code) > leastBytes && (strings.Contains(code[:bannerBytes], "jQuery v") || strings.Contains(code[:bannerBytes], "jQuery JavaScript Library"))
}

func leadingName(code string) string {
	end := 0
	for end < len(code) && code[end]|0x20-'a' < 26 {
		end++
	}
	return code[:end]
}

// changingProperty reports whether setting a property of this name on an element can hide text.
func changingProperty(name string) bool {
	switch name {
	case "hidden", "className", "innerHTML", "outerHTML", "textContent", "innerText", "cssText", "adoptedStyleSheets":
		return true
	}
	return false
}

// changingMethod reports whether a method of this name, of the DOM or of jQuery, can hide text.
func changingMethod(name string) bool {
	switch name {
	case "remove", "removeChild", "replaceChild", "replaceChildren", "replaceWith", "attachShadow", "animate", "insertRule", "replaceSync",
		"hide", "show", "fadeOut", "fadeTo", "slideUp", "detach", "empty", "css", "addClass", "removeClass", "toggleClass":
		return true
	}
	return false
}
