package visibility

import "testing"

func TestIsReadableSize(t *testing.T) {
	for _, c := range []struct {
		along, across float64
		want          bool
	}{
		{16, 16, true}, {5, 5, true}, {3.75 * PixelsPerPoint, 3.75 * PixelsPerPoint, true}, {3, 16, true},
		{4, 4, false}, {16, 4, false}, {2, 16, false}, {0, 0, false},
	} {
		if got := IsReadableSize(c.along, c.across); got != c.want {
			t.Errorf("IsReadableSize(%v, %v) = %v", c.along, c.across, got)
		}
	}
}

func TestStandsOut(t *testing.T) {
	gray := func(level float64) RGB { return RGB{level / 255, level / 255, level / 255} }
	for _, c := range []struct {
		name    string
		text    RGB
		opacity float64
		want    bool
	}{
		{"black", gray(0), 1, true},
		{"24 levels darker", gray(231), 1, true},
		{"23 levels darker", gray(232), 1, false},
		{"yellow, which differs in one channel", RGB{1, 1, 0}, 1, true},
		{"black at a tenth", gray(0), 0.1, true},
		{"black at a twentieth", gray(0), 0.05, false},
	} {
		if got := StandsOut(c.text, c.opacity, gray(255)); got != c.want {
			t.Errorf("%s on white: %v", c.name, got)
		}
	}
}
