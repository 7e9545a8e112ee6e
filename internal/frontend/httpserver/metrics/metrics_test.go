package metrics

import (
	"strings"
	"testing"
)

func TestTheTextFormat(t *testing.T) {
	var out strings.Builder
	counter := Counter{Name: "c_total", Help: "C."}
	for _, code := range []string{"404", "200", "200"} {
		counter.Add(Labels("route", "/", "code", code))
	}
	counter.Write(&out)
	histogram := Histogram{Name: "h", Help: "H.", Bounds: []float64{0.5, 1}}
	for _, value := range []float64{0.5, 0.75, 3} {
		histogram.Observe(Labels("route", "/"), value)
	}
	histogram.Write(&out)
	Gauge(&out, "g", "G.", 7)

	const want = `# HELP c_total C.
# TYPE c_total counter
c_total{route="/",code="200"} 2
c_total{route="/",code="404"} 1
# HELP h H.
# TYPE h histogram
h_bucket{route="/",le="0.5"} 1
h_bucket{route="/",le="1"} 2
h_bucket{route="/",le="+Inf"} 3
h_sum{route="/"} 4.25
h_count{route="/"} 3
# HELP g G.
# TYPE g gauge
g 7
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
