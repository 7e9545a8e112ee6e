package dom

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
)

const (
	// innermost is how many of the open elements are reopened in any case, and
	// furthest how many more, each the innermost of its name.
	innermost, furthest = 200, 50
	// deepPartTags keeps a part from closing more elements than were reopened for it.
	deepPartTags = innermost * 3 / 4
)

// seam joins a part to those before it. The part is parsed as a document of its own,
// between start tags that reopen what is still open, and a probe that shows what is
// open at its end. So the parser alone decides the shape of the tree.
type seam struct {
	// key names the probe, and the attribute of reopened elements. No page can guess it.
	key     string
	opening string
	open    []*html.Node
	// reopened holds indexes into open, by the value of the attribute. Formatting elements
	// with the same attributes share a value, since the parser compares them.
	reopened   map[string][]int
	formatting int  // how many of them are formatting elements
	isPartial  bool // not all that is open is reopened

	// steps is the work done since it was last charged.
	steps int

	probe *html.Node
	// originals holds the index in open that each reopened element stands for.
	originals map[*html.Node]int
}

func newSeam(open []*html.Node) *seam {
	s := &seam{key: "x" + strings.ToLower(rand.Text()), open: open, reopened: map[string][]int{}, originals: map[*html.Node]int{}}
	if len(open) == 0 {
		return s
	}
	var opening strings.Builder
	if doctype := findDoctype(open[0].Parent); doctype != nil { // it decides whether a <table> closes a <p>
		_ = html.Render(&opening, doctype) // without it, the mode is quirks
	}
	values := map[string]string{}
	for _, i := range s.choose() {
		n, value := open[i], strconv.Itoa(i)
		if isFormatting(n.Data) {
			s.formatting++
			kind := fmt.Sprint(n.Data, n.Attr)
			s.steps += stepsPerByte * len(kind)
			if values[kind] == "" {
				values[kind] = value
			}
			value = values[kind]
		}
		s.reopened[value] = append(s.reopened[value], i)
		opening.WriteString("<" + n.Data + " " + s.key + "=" + value + ">")
	}
	s.opening, s.steps = opening.String(), s.steps+stepsPerByte*len(open)
	return s
}

func findDoctype(root *html.Node) *html.Node {
	for n := root.FirstChild; n != nil && n.Type != html.ElementNode; n = n.NextSibling {
		if n.Type == html.DoctypeNode {
			return n
		}
	}
	return nil
}

// choose returns the indexes of the open elements that the part's tags may refer to.
func (s *seam) choose() (chosen []int) {
	s.isPartial = len(s.open) > innermost
	named := map[string]bool{}
	for i, n := range slices.Backward(s.open) {
		if len(chosen) < innermost || i < 2 || !named[n.Data] && len(chosen) < innermost+furthest {
			chosen = append(chosen, i)
		}
		if len(chosen) > innermost {
			named[n.Data] = true
		}
	}
	slices.Reverse(chosen)
	return chosen
}

// around returns what the parser reads for a part.
func (s *seam) around(part string, isLast bool) []string {
	if isLast {
		return []string{s.opening, part}
	}
	return []string{s.opening, part, "<!--" + s.key + "--><" + s.key + ">"}
}

// measure returns the size and the depth of a part's tree, which is nil if it was too deep.
func (s *seam) measure(tree *html.Node) (nodes, depth int) {
	if tree == nil {
		return 0, limit.Depth
	}
	for n := tree.FirstChild; n != nil; n = n.NextSibling {
		within, below := s.measure(n)
		nodes, depth = nodes+s.weight(n)+within, max(depth, 1+below)
	}
	return nodes, depth
}

// weight is the size of n in nodes. A formatting element may be one of many copies, and
// later stages read its attributes once for each.
func (s *seam) weight(n *html.Node) int {
	if n.Type == html.TextNode && n.Parent.DataAtom == atom.Tr && n.PrevSibling != nil {
		return 0 // the space after a cell, which styling drops
	}
	if n.Type != html.ElementNode || !isFormatting(n.Data) {
		return 1
	}
	const usual = 4 // weights up to this are those of ordinary links
	attributes := n.Attr
	if len(attributes) == 1 && attributes[0].Key == s.key {
		i, _ := strconv.Atoi(attributes[0].Val) // we wrote it
		attributes = s.open[i].Attr
	}
	total := len(attributes) / 2
	for _, a := range attributes {
		total += len(a.Val) / 64
	}
	return 1 + max(total-usual, 0)
}

// findEnd takes the probe out of a part's tree, and reports whether it was there. Its
// comment lands in the innermost open element. Its element also makes the parser reopen
// the formatting elements that were closed out of turn, but is moved out of a table.
func (s *seam) findEnd(tree *html.Node) bool {
	var comment, element *html.Node
	for n := range tree.Descendants() {
		if n.Data == s.key && n.Type == html.CommentNode {
			comment = n
		} else if n.Data == s.key && n.Type == html.ElementNode {
			element = n
		}
	}
	if comment == nil {
		return false
	}
	s.probe = comment.Parent
	comment.Parent.RemoveChild(comment)
	if element != nil {
		if s.probe == tree || slices.Contains(slices.Collect(element.Ancestors()), s.probe) {
			s.probe = element.Parent
		}
		element.Parent.RemoveChild(element)
	} else if frames := frameset(tree); frames != nil { // after which nothing else is shown
		s.probe = frames
	}
	return s.probe != tree
}

func frameset(tree *html.Node) *html.Node {
	for n := range tree.Descendants() {
		if n.DataAtom == atom.Frameset && n.Namespace == "" {
			return n
		}
	}
	return nil
}

// join moves a part's nodes into the document, and returns that and its open elements.
func (s *seam) join(root, tree *html.Node) (joined *html.Node, open []*html.Node) {
	var chain []*html.Node // from the probe outwards
	for n := s.probe; n != nil && n != tree; n = n.Parent {
		chain = append(chain, n)
	}
	slices.Reverse(chain)
	if root == nil {
		return tree, chain
	}
	merged := map[*html.Node]*html.Node{}
	for n := range tree.ChildNodes() {
		if n.Type == html.ElementNode {
			s.merge(s.open[0], n, merged)
		}
	}
	// All that lay outside a reopened element is still open too, reopened or not.
	for _, n := range chain {
		if i, isReopened := s.originals[n]; isReopened {
			open = s.open[: i+1 : i+1]
		} else if merged[n] != nil {
			open = append(open, merged[n])
		} else {
			open = append(open, n)
		}
	}
	return root, open
}

// merge moves the content of from to the end of into, which stands for the same element.
func (s *seam) merge(into, from *html.Node, merged map[*html.Node]*html.Node) {
	if into != from {
		merged[from] = into
		if into.DataAtom == atom.Html || into.DataAtom == atom.Body { // a second start tag adds attributes
			addAttributes(into, from, s.key)
		}
	}
	var next *html.Node
	for n := from.FirstChild; n != nil; n = next {
		next = n.NextSibling
		original := s.originalOf(n, into)
		switch {
		case original != nil:
			from.RemoveChild(n)
		case into != from:
			from.RemoveChild(n)
			into.AppendChild(n)
		}
		s.merge(cmp.Or(original, n), n, merged)
	}
}

// originalOf returns the element of the document that n reopens, or nil. A copy that
// the parser made of a reopened element gets the attributes of the original.
func (s *seam) originalOf(n, parent *html.Node) *html.Node {
	if parent == s.open[0] && (n.DataAtom == atom.Head || n.DataAtom == atom.Body) {
		for child := range parent.ChildNodes() {
			if child.DataAtom == n.DataAtom {
				return child
			}
		}
	}
	if len(n.Attr) != 1 || n.Attr[0].Key != s.key {
		return nil
	}
	value := n.Attr[0].Val
	waiting := s.reopened[value]
	if len(waiting) == 0 {
		i, _ := strconv.Atoi(value) // we wrote it
		n.Attr = slices.Clip(s.open[i].Attr)
		return nil
	}
	s.originals[n], s.reopened[value] = waiting[0], waiting[1:]
	return s.open[waiting[0]]
}

func addAttributes(into, from *html.Node, except string) {
	has := map[string]bool{except: true}
	for _, a := range into.Attr {
		has[a.Key] = true
	}
	for _, a := range from.Attr {
		if !has[a.Key] {
			into.Attr = append(into.Attr, a)
		}
	}
}
