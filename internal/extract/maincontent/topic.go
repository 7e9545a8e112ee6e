package maincontent

// topicSize is the number of features that compare a block's words with the rest of the page.
const topicSize = 11

// wordUse says where a page has a word.
type wordUse struct {
	blocks, proseBlocks, lastBlock int32
	inTitle, inDescription         bool
}

// vocabulary holds the words of a page. Content shares words with the title, the
// description and the prose, and teasers repeat phrases.
type vocabulary struct {
	uses                         map[uint32]wordUse
	titleWords, descriptionWords int
	descriptionPairs             map[uint32]bool
	proseBlocks                  int
}

// topics returns the features of each of some blocks, given their first words.
func (f *features) topics(blocks []int32, words [][]uint32) [][topicSize]float32 {
	v := vocabulary{uses: make(map[uint32]wordUse, 4*len(blocks)), descriptionPairs: map[uint32]bool{}}
	for _, word := range f.title {
		v.titleWords += count(isLong(word) && !v.uses[word].inTitle)
		v.uses[word] = wordUse{inTitle: true}
	}
	description := appendWords(nil, f.about.description, false, mostTopicWords)
	for k, word := range description {
		use := v.uses[word]
		v.descriptionWords += count(isLong(word) && !use.inDescription)
		use.inDescription = true
		v.uses[word] = use
		v.descriptionPairs[phraseOf(description[max(k-1, 0):k+1])] = true
	}

	isProse := func(k int) int { return count(f.prose[blocks[k]+1]-f.prose[blocks[k]] > shortLine) }
	openings := make(map[uint32]int32, len(blocks))
	for k, text := range words {
		v.add(text, int32(k+1), isProse(k))
		openings[openingOf(text)]++
	}
	topics := make([][topicSize]float32, len(blocks))
	seen := make(map[uint32]struct{}, 4*len(blocks))
	for k, text := range words {
		row := v.appendOverlaps(topics[k][:0], text, isProse(k))
		topics[k] = [topicSize]float32(append(row, v.likeDescription(text), shareSeen(text, seen), float32(openings[openingOf(text)]-1)))
	}
	return topics
}

func (v *vocabulary) add(text []uint32, block int32, prose int) {
	v.proseBlocks += prose
	for _, word := range text {
		if !isLong(word) {
			continue
		}
		if use := v.uses[word]; use.lastBlock != block {
			use.blocks, use.proseBlocks, use.lastBlock = use.blocks+1, use.proseBlocks+int32(prose), block
			v.uses[word] = use
		}
	}
}

// appendOverlaps describes where else the long words of a block are. prose is 1 if the block is prose itself.
func (v *vocabulary) appendOverlaps(row []float32, text []uint32, prose int) []float32 {
	var long, inTitle, inDescription, elsewhere, inProse, proseUses int
	for _, word := range text {
		if !isLong(word) {
			continue
		}
		use := v.uses[word]
		long++
		inTitle += count(use.inTitle)
		inDescription += count(use.inDescription)
		elsewhere += count(use.blocks > 1)
		inProse += count(int(use.proseBlocks) > prose)
		proseUses += int(use.proseBlocks) - prose
	}
	return append(row,
		ratio(inTitle, long+1), ratio(inTitle, v.titleWords+1), ratio(inDescription, long+1), ratio(inDescription, v.descriptionWords+1),
		ratio(elsewhere, long+1), ratio(inProse, long+1), ratio(4*proseUses, (long+1)*(v.proseBlocks+1)), ratio(long, len(text)),
	)
}

// likeDescription returns how much a block's pairs of words and the description's agree.
func (v *vocabulary) likeDescription(text []uint32) float32 {
	shared := 0
	for k := 2; k <= len(text); k++ {
		shared += count(v.descriptionPairs[phraseOf(text[k-2:k])])
	}
	return ratio(2*shared, len(text)+len(v.descriptionPairs))
}

// shareSeen returns the share of a text's phrases that came before, and adds them to those.
func shareSeen(text []uint32, seen map[uint32]struct{}) float32 {
	const size = 3 // words
	before := len(seen)
	for k := size; k <= len(text); k++ {
		seen[phraseOf(text[k-size:k])] = struct{}{}
	}
	phrases := max(len(text)-size+1, 0)
	return ratio(phrases-(len(seen)-before), phrases+1)
}

func openingOf(text []uint32) uint32 {
	const size = 5 // words
	return phraseOf(text[:min(len(text), size)])
}

func phraseOf(words []uint32) uint32 {
	hash := hashSeed
	for _, word := range words {
		hash = mix(hash, word)
	}
	return hash
}
