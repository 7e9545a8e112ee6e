package vector

// The kernels that this processor runs.
var (
	rectify       = rectifyPortable
	gelu          = geluPortable
	softmax       = softmaxPortable
	addAndMeasure = addAndMeasurePortable
	standardise   = standardisePortable
	pool          = poolPortable
	dot           = dotPortable
)
