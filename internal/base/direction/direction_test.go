package direction

import "testing"

func TestIsRightToLeft(t *testing.T) {
	for want, runes := range map[bool]string{true: "אبܐހߊﭏﻻ𞤀", false: "aя中1٣؟\u064e\u200f\u061c\ufeff"} {
		for _, r := range runes {
			if IsRightToLeft(r) != want {
				t.Errorf("%U: want %v", r, want)
			}
		}
	}
}
