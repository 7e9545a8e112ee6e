package browser

import (
	"os"
	"slices"
	"strings"
)

// noNetwork returns the flags that leave Chromium without a network of its own.
// Requests that we answer never reach its network stack, so they still work.
func noNetwork() []string {
	return []string{
		// No host resolves, not even a literal address.
		"--host-resolver-rules=MAP * ~NOTFOUND",
		// Every connection, loopback included, needs a proxy that does not exist.
		"--proxy-server=http://proxy.invalid:1",
		"--proxy-bypass-list=<-loopback>",
		// WebRTC would send UDP past both. Builds differ in which flag they read.
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--disable-quic",
	}
}

// flags returns the rest of the command line.
func flags(dataDir string) []string {
	disabled := []string{
		// These talk to the local network or to the browser's maker.
		"MediaRouter", "DialMediaRouteProvider", "WebRtcHideLocalIpsWithMdns", "OptimizationHints",
		"AutofillServerCommunication", "NetworkTimeServiceQuerying", "Translate", "Reporting", "NetworkErrorLogging",
		// These ask for what the page did not.
		"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "Prerender2",
		// These start processes that nothing here uses.
		"BackForwardCache", "SpareRendererForSitePerProcess", "PreloadTopChromeWebUI",
		"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "WebUIReloadButton",
		// A frame in a process of its own is neither frozen nor read with its page.
		"IsolateSandboxedIframes",
	}
	args := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + dataDir, "--no-startup-window",
		"--disable-features=" + strings.Join(disabled, ","),
	}
	quiet := []string{
		"--no-first-run", "--no-default-browser-check", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-default-apps", "--disable-extensions", "--disable-domain-reliability",
		"--disable-component-extensions-with-background-pages", "--disable-field-trial-config", "--disable-breakpad",
		"--no-pings", "--password-store=basic", "--use-mock-keychain", "--mute-audio",
	}
	confined := []string{
		"--deny-permission-prompts", "--block-new-web-contents", "--disable-print-preview",
		"--disable-shared-workers", "--disable-gpu", "--disable-3d-apis", "--js-flags=--max-old-space-size=512",
	}
	// A desktop with a mouse, where every page is in the foreground.
	display := []string{
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
		"--hide-scrollbars", "--disable-lcd-text", "--force-color-profile=srgb", "--disable-checker-imaging",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding",
		"--disable-backgrounding-occluded-windows",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with it
	}
	return slices.Concat(args, quiet, confined, display)
}
