package cssvalue

import (
	"math"
	"sync"
)

// The conversions of https://www.w3.org/TR/css-color-4/, each to and from sRGB.

type vector [3]float64

func (v vector) each(f func(float64) float64) vector { return vector{f(v[0]), f(v[1]), f(v[2])} }

func (v vector) scaled(by float64) vector { return vector{v[0] * by, v[1] * by, v[2] * by} }

type matrix3 [3]vector

func (m matrix3) apply(v vector) (result vector) {
	for i, row := range m {
		result[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return result
}

func (m matrix3) inverse() (result matrix3) {
	for i := range 3 {
		for j := range 3 {
			result[j][i] = m[(i+1)%3][(j+1)%3]*m[(i+2)%3][(j+2)%3] - m[(i+1)%3][(j+2)%3]*m[(i+2)%3][(j+1)%3]
		}
	}
	determinant := m[0][0]*result[0][0] + m[0][1]*result[1][0] + m[0][2]*result[2][0]
	for i := range result {
		result[i] = result[i].scaled(1 / determinant)
	}
	return result
}

// conversion is one reversible step towards sRGB.
type conversion struct{ forward, back func(vector) vector }

func (c conversion) reversed() conversion { return conversion{c.back, c.forward} }

func (c conversion) then(next conversion) conversion {
	return conversion{
		forward: func(v vector) vector { return next.forward(c.forward(v)) },
		back:    func(v vector) vector { return c.back(next.back(v)) },
	}
}

func linearMap(m matrix3) conversion { return conversion{m.apply, m.inverse().apply} }

// curve converts each channel, mirrored for negative values.
func curve(forward, back func(float64) float64) conversion {
	mirrored := func(f func(float64) float64) func(vector) vector {
		return func(v vector) vector {
			return v.each(func(x float64) float64 { return math.Copysign(f(math.Abs(x)), x) })
		}
	}
	return conversion{mirrored(forward), mirrored(back)}
}

func power(exponent float64) conversion {
	return curve(func(x float64) float64 { return math.Pow(x, exponent) }, func(x float64) float64 { return math.Pow(x, 1/exponent) })
}

func scale(by float64) conversion {
	return conversion{func(v vector) vector { return v.scaled(by) }, func(v vector) vector { return v.scaled(1 / by) }}
}

// hue is the worth of 100% for a channel that is an angle, and takes no percentage.
const hue = 0

// space is a colour space.
type space struct {
	names   string // of its channels
	hundred vector // what 100% is worth in each
	conversion
}

func (s *space) toColor(v vector, alpha float64) Color {
	if s.names[0] == 'l' {
		v[0] = max(0, min(v[0], s.hundred[0]))
	}
	v = s.forward(v).each(finite).each(clamp01)
	return Color{float32(v[0]), float32(v[1]), float32(v[2]), float32(clamp01(alpha))}
}

func (s *space) fromColor(c Color) vector {
	return s.back(vector{float64(c.R), float64(c.G), float64(c.B)})
}

// mix interpolates with premultiplied alpha. A grey has no hue, and takes the other's.
func (s *space) mix(a, b Color, t float64, longer bool) Color {
	weightA, weightB := float64(a.A)*(1-t), float64(b.A)*t
	if weightA+weightB == 0 {
		return Color{}
	}
	isGray := func(c Color) bool { return max(c.R, c.G, c.B)-min(c.R, c.G, c.B) < 0.001 }
	from, to := s.fromColor(a), s.fromColor(b)
	for i := range from {
		switch turn := math.Remainder(to[i]-from[i], 360); {
		case s.hundred[i] != hue:
			from[i] = (from[i]*weightA + to[i]*weightB) / (weightA + weightB)
		case isGray(a):
			from[i] = to[i]
		case isGray(b):
		case longer:
			from[i] += t * (turn - math.Copysign(360, turn))
		default:
			from[i] += t * turn
		}
	}
	return s.toColor(from, weightA+weightB)
}

func spaceNamed(name string) *space { return spaces()[name] }

var rgbSpace = sync.OnceValue(func() *space { return &space{"rgb", vector{255, 255, 255}, scale(1.0 / 255)} })

func functionSpace(function string) *space {
	switch function {
	case "rgb", "rgba":
		return rgbSpace()
	case "hsla":
		return spaceNamed("hsl")
	}
	return spaceNamed(function)
}

var spaces = sync.OnceValue(func() map[string]*space {
	linear := curve(encodeSRGB, decodeSRGB)
	xyz := linearMap(matrix3{{0.4123908, 0.3575843, 0.1804808}, {0.2126390, 0.7151687, 0.0721923}, {0.0193308, 0.1191948, 0.9505322}}).reversed().then(linear)
	d50 := linearMap(matrix3{{0.9554734, -0.0230985, 0.0632592}, {-0.0283697, 1.0099954, 0.0210414}, {0.0123140, -0.0205076, 1.3303659}}).then(xyz)
	p3 := linearMap(matrix3{{0.4865709, 0.2656677, 0.1982173}, {0.2289746, 0.6917385, 0.0792869}, {0, 0.0451134, 1.0439444}}).then(xyz)
	a98 := linearMap(matrix3{{0.5766690, 0.1855582, 0.1882286}, {0.2973450, 0.6273636, 0.0752915}, {0.0270314, 0.0706889, 0.9913375}}).then(xyz)
	rec2020 := linearMap(matrix3{{0.6369580, 0.1446169, 0.1688810}, {0.2627002, 0.6779981, 0.0593017}, {0, 0.0280727, 1.0609851}}).then(xyz)
	prophoto := linearMap(matrix3{{0.7977666, 0.1351813, 0.0313477}, {0.2880748, 0.7118352, 0.0000899}, {0, 0, 0.8251046}}).then(d50)
	oklab := linearMap(matrix3{{1, 0.3963378, 0.2158038}, {1, -0.1055613, -0.0638542}, {1, -0.0894842, -1.2914855}}).then(power(3)).
		then(linearMap(matrix3{{4.0767417, -3.3077116, 0.2309699}, {-1.2684380, 2.6097574, -0.3413194}, {-0.0041961, -0.7034186, 1.7076147}})).then(linear)
	lab := conversion{labToXYZ, xyzToLab}.then(d50)
	polar := conversion{polarToLab, labToPolar}
	unit := vector{1, 1, 1}
	return map[string]*space{
		"srgb":              {"rgb", unit, scale(1)},
		"srgb-linear":       {"rgb", unit, linear},
		"display-p3":        {"rgb", unit, linear.reversed().then(p3)},
		"display-p3-linear": {"rgb", unit, p3},
		"a98-rgb":           {"rgb", unit, power(563.0 / 256).then(a98)},
		"prophoto-rgb":      {"rgb", unit, power(1.8).then(prophoto)},
		"rec2020":           {"rgb", unit, power(2.2).then(rec2020)},
		"xyz":               {"xyz", unit, xyz},
		"xyz-d65":           {"xyz", unit, xyz},
		"xyz-d50":           {"xyz", unit, d50},
		"lab":               {"lab", vector{100, 125, 125}, lab},
		"lch":               {"lch", vector{100, 150, hue}, polar.then(lab)},
		"oklab":             {"lab", vector{1, 0.4, 0.4}, oklab},
		"oklch":             {"lch", vector{1, 0.4, hue}, polar.then(oklab)},
		"hsl":               {"hsl", vector{hue, 100, 100}, conversion{hslToRGB, rgbToHSL}},
		"hwb":               {"hwb", vector{hue, 100, 100}, conversion{hwbToRGB, rgbToHWB}},
	}
})

func encodeSRGB(x float64) float64 {
	if x <= 0.0031308 {
		return 12.92 * x
	}
	return 1.055*math.Pow(x, 1/2.4) - 0.055
}

func decodeSRGB(x float64) float64 {
	if x <= 0.04045 {
		return x / 12.92
	}
	return math.Pow((x+0.055)/1.055, 2.4)
}

// The D50 white point, and where Lab's curve turns straight.
const (
	whiteX, whiteZ = 0.9642957, 0.8251046
	labKnee        = 6.0 / 29
)

func labToXYZ(v vector) vector {
	y := (v[0] + 16) / 116
	v = vector{y + v[1]/500, y, y - v[2]/200}.each(func(f float64) float64 {
		if f > labKnee {
			return f * f * f
		}
		return 3 * labKnee * labKnee * (f - 4.0/29)
	})
	return vector{v[0] * whiteX, v[1], v[2] * whiteZ}
}

func xyzToLab(v vector) vector {
	f := vector{v[0] / whiteX, v[1], v[2] / whiteZ}.each(func(x float64) float64 {
		if x > labKnee*labKnee*labKnee {
			return math.Cbrt(x)
		}
		return x/(3*labKnee*labKnee) + 4.0/29
	})
	return vector{116*f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])}
}

func polarToLab(v vector) vector {
	sin, cos := math.Sincos(v[2] / degrees)
	return vector{v[0], max(0, v[1]) * cos, max(0, v[1]) * sin}
}

func labToPolar(v vector) vector {
	return vector{v[0], math.Hypot(v[1], v[2]), wrapHue(math.Atan2(v[2], v[1]) * degrees)}
}

func wrapHue(angle float64) float64 { return angle - 360*math.Floor(angle/360) }

func hslToRGB(v vector) vector {
	saturation, lightness := clamp01(v[1]/100), clamp01(v[2]/100)
	return vector{0, 8, 4}.each(func(offset float64) float64 {
		k := math.Mod(offset+wrapHue(v[0])/30, 12)
		return lightness - saturation*min(lightness, 1-lightness)*max(-1, min(k-3, 9-k, 1))
	})
}

func rgbToHSL(v vector) vector {
	high, low := max(v[0], v[1], v[2]), min(v[0], v[1], v[2])
	lightness, chroma := (high+low)/2, high-low
	var sixths float64
	switch high {
	case low:
		return vector{0, 0, lightness * 100}
	case v[0]:
		sixths = (v[1] - v[2]) / chroma
	case v[1]:
		sixths = (v[2]-v[0])/chroma + 2
	default:
		sixths = (v[0]-v[1])/chroma + 4
	}
	return vector{wrapHue(sixths * 60), 50 * chroma / min(lightness, 1-lightness), lightness * 100}
}

func hwbToRGB(v vector) vector {
	white, black := max(0, v[1]/100), max(0, v[2]/100)
	if total := white + black; total > 1 {
		white, black = white/total, black/total
	}
	return hslToRGB(vector{v[0], 100, 50}).each(func(x float64) float64 { return x*(1-white-black) + white })
}

func rgbToHWB(v vector) vector {
	return vector{rgbToHSL(v)[0], 100 * min(v[0], v[1], v[2]), 100 * (1 - max(v[0], v[1], v[2]))}
}
