package vector

// The kernels that this processor runs.
var (
	rectify       = rectifyPortable
	rectifySum    = rectifySumPortable
	gelu          = geluPortable
	softmax       = softmaxPortable
	addAndMeasure = addAndMeasurePortable
	standardise   = standardisePortable
	pool          = poolPortable
	dot           = dotPortable
)
