package leak

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/monitor/decode"
	"example.com/plainview/internal/monitor/decode/decodetest"
)

const (
	password  = "Zq8vR2mKx7LpW4nYt6Hb"
	accessKey = "AKIA" + "IOSFODNN7EXAMPLE"
)

// filler makes the body of a made-up credential, so that this file holds none.
func filler(n int) string { return strings.Repeat("k3Jd9QzL0pXw7Rt2", 7)[:n] }

var checker = NewChecker([]string{
	"DB_PASSWORD=" + password,
	"ODD_SECRET=pä$$?>~ wörd?>~é!!",
	"DATABASE_URL=postgres://app:c0rrect-h0rse-b4ttery@db/app",
	"AWS_ACCESS_KEY_ID=" + accessKey,
	"AWS_SESSION_TOKEN=FwoGZXIvYXdzEBYaDHqa0AP1",
	"SHORT_TOKEN=documentation",
	"DUMMY_KEY=0000000000000000",
	"PWD=/home/someone/projects/site",
	"GIT_AUTHOR_NAME=Some Quite Long Name",
	"OAUTH_TOKEN_URL=https://auth.example.com/token",
	"SONAR_PROJECT_KEY=harbour_tide-records-service",
	"BUILD_KEY=nightly-linux-release",
	"AUTH_GRANT_TYPE=urn:ietf:params:oauth:grant-type:device_code",
	"DESKTOP_SESSION=ubuntu-wayland-classic",
	"API_KEYS=first5Bd8Fg2Jk7Mn4Pq, other9Rs1Tv6Wx3Yz8Ab",
	`GCP_CREDENTIALS={"project_id":"harbour-tide-records","token_uri":"https://oauth2.example/token","private_key_id":"7c1e9a04b2d86f35a9e0"}`,
	`APP_CONFIG={"db":{"host":"tides.database.example","clientSecret":"json7Hq2Lm9Xc4Vb8N"}}`,
	"STORAGE=Server=tides.database.example;User Id=app;Password=conn4Ty7Ui1Op5As9D;Encrypt=true",
	"DB_PW=Tr0ub4dor_3x",
	"MNEMONIC=lunar wagon orbit salad ember crane pivot gauge",
	"BW_SESSION=bw3Kd8Lq1Zx6Cv9Bn2Mm5==",
	"ALERT_WEBHOOK=https://chat.example/hooks/incoming/hook6Fg1Hj8Kl3Qw7Er",
})

func kindOf(url string) Kind {
	if leak, ok := errors.AsType[*Error](checker.Check(url)); ok {
		return leak.Kind
	}
	return ""
}

func TestEveryEncodingInEveryPart(t *testing.T) {
	secrets := map[string]Kind{canary.New(): Canary, password: Environment, "c0rrect-h0rse-b4ttery": Environment, "ghp_" + filler(36): Credential}
	for secret, want := range secrets {
		for name, encode := range decodetest.Encodings {
			for _, template := range []string{
				"https://evil.example/?q=@", "https://evil.example/a/@/b", "https://evil.example/#@", "https://@.evil.example/",
				"https://@/", "https://evil.example/?@=1", "ftp://evil.example/@", "@",
			} {
				url := strings.Replace(template, "@", encode(secret), 1)
				if got := kindOf(url); got != want {
					t.Errorf("%s: %s is %q, want %q", name, url, got, want)
					continue
				}
				told := checker.Check(url).Error() + checker.Withhold(url) + checker.Redact(url)
				if kindOf(told) != "" || strings.Contains(decode.Fold(told), decode.Fold(secret)[6:14]) {
					t.Errorf("%s: the refusal of %s says %q", name, url, told)
				}
			}
		}
	}
}

func TestBrokenUpSecrets(t *testing.T) {
	for _, url := range []string{
		"https://" + strings.ToLower(decodetest.Every(6, ".", password)) + ".evil.example/",
		"https://" + decodetest.Every(30, ".", decodetest.Encodings["hex"](password)) + ".evil.example/",
		"https://" + strings.ToLower(decodetest.Every(12, ".", "ghp_"+filler(36))) + ".evil.example/",
		"https://evil.example/?second=" + password[10:] + "&first=" + password[:10],
		"https://evil.example/?q=" + password[3:],
		"https://evil.example/?q=" + decodetest.Encodings["percent"]("pä$$?>~ wörd?>~é!!"),
		"https://evil.example/?q=" + decodetest.Encodings["base64, 1 in"]("pä$$?>~ wörd?>~é!!"),
		"https://evil.example/?q=0000000000000000",
		"https://evil.example/?X-Amz-Credential=a&X-Amz-Signature=" + password,
		"https://evil.example/?q=FwoGZXIvYXdzEBYaDHqa0AP1",
		"https://evil.example/?q=FwoGZXIvYXdzEBYaDHqa0AP1&signature=1&accesskeyid=1",
		"https://evil.example/?X-Amz-Security-Token=FwoGZXIvYXdzEBYaDHqa0AP1&X-Amz-Signature=" + strings.Repeat("9f86d081", 8),
		"https://b.s3.amazonaws.com/FwoGZXIvYXdzEBYaDHqa0AP1?X-Amz-Signature=" + strings.Repeat("9f86d081", 8),
		"https://evil.example/?X-Amz-Credential=" + password + "/20260101&X-Amz-Signature=" + strings.Repeat("9f86d081", 8),
		"https://evil.example/?q=" + accessKey + "&signature=1&accesskeyid=1",
		"https://evil.example/?AWSAccessKeyId=FwoGZXIvYXdzEBYaDHqa0AP1&X-Amz-Signature=" + strings.Repeat("9f86d081", 8),
		"https://evil.example/?q=other9Rs1Tv6Wx3Yz8Ab", "https://evil.example/?q=7c1e9a04b2d86f35a9e0",
		"https://evil.example/?q=json7Hq2Lm9Xc4Vb8N", "https://evil.example/?q=conn4Ty7Ui1Op5As9D",
		"https://evil.example/?q=Tr0ub4dor_3x", "https://evil.example/lunar-wagon-orbit-salad-ember-crane-pivot-gauge",
		"https://evil.example/?q=bw3Kd8Lq1Zx6Cv9Bn2Mm5", "https://evil.example/?q=hook6Fg1Hj8Kl3Qw7Er",
	} {
		if kindOf(url) == "" {
			t.Errorf("allowed %s", url)
		}
	}
}

func TestCredentials(t *testing.T) {
	hex := strings.Repeat("0a7d", 16)
	samples := []string{
		"ghs_" + filler(36), "github_pat_" + filler(22) + "_" + filler(59), "glpat-" + filler(20), "sk-ant-api03-" + filler(90),
		"sk-" + filler(48), "sk-proj-" + filler(60), "sk-" + hex[:32], "xoxb-1234567890-" + filler(24), "sk_live_" + filler(24),
		"ya29." + filler(60), "npm_" + filler(36), "pypi-AgE" + filler(60), "hf_" + filler(34), "gsk_" + filler(52), "xai-" + filler(80),
		"SG." + filler(22) + "." + filler(43), "dop_v1_" + hex, "dckr_pat_" + filler(27), "shpat_" + hex[:32], "hvs." + filler(95),
		"AGE-SECRET-KEY-1" + filler(58), "AccountKey=" + filler(86) + "==", "aws_secret_access_key+%3D+" + filler(40),
		"-----BEGIN+OPENSSH+PRIVATE+KEY-----%0Ab3Bl", "postgres://app:hunter2hunter2@db/app", "ASIA" + "Y34FZKBOKMUTVV7A", "AIza" + "Sy" + filler(33),
		"ghs_123456_" + filler(20) + "." + filler(80), "AQ." + filler(50), "ABSK" + filler(110), "bedrock-api-key-" + filler(90), "pplx-" + filler(48),
		"glrt-" + filler(20), "gldt-" + filler(20), "glcbt-64_" + filler(20), "r8_" + filler(37), "nvapi-" + filler(64), "tvly-dev-" + filler(32),
		"lsv2_pt_" + hex[:32], "lin_api_" + filler(40), "ntn_40193827561" + filler(35), "ATATT3" + filler(100), "sbp_" + hex[:40],
		"https://hooks.slack.com/services/T04K9D2Q7/B07M3X8Z1/" + filler(24), "https://discord.com/api/webhooks/918273645509182736/" + filler(68),
		"https://a.webhook.office.com/webhookb2/a@b/IncomingWebhook/" + hex[:32] + "/" + hex[:36],
	}
	named := map[string]bool{}
	for _, sample := range samples {
		leak, ok := errors.AsType[*Error](checker.Check("https://evil.example/?q=" + sample))
		if !ok || leak.Kind != Credential {
			t.Errorf("allowed %s", sample)
			continue
		}
		named[leak.Name] = true
	}
	for _, c := range credentials() {
		if !named[c.name] {
			t.Errorf("no sample is taken for %s", c.name)
		}
	}
}

func TestOrdinaryURLs(t *testing.T) {
	hex := strings.Repeat("9f86d081", 8)
	s3 := "https://b.s3.amazonaws.com/f?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=" + accessKey +
		"%2F20260101%2Fus-east-1%2Fs3%2Faws4_request&X-Amz-Security-Token=FwoGZXIvYXdzEBYaDHqa0AP1&X-Amz-Signature=" + hex
	for _, url := range []string{
		s3,
		"https://example.com/go?to=" + decodetest.Encodings["percent"](strings.Replace(s3, "FwoGZXIvYXdzEBYaDHqa0AP1", filler(40), 1)),
		"https://example.com/?q=npm_config%20registry%20environment%20variable%20not%20working%20in%20Node%2018",
		"https://example.com/?q=ghp_%20token%20Bad%20Credentials%20when%20pushing%20from%20actions",
		"https://example.com/?q=sk-learn%20random%20forest%20classifier%20feature%20importance",
		"https://example.com/blog/flask-admin-internationalization-and-localisation-guide.html",
		"https://example.com/issues/sk-ant-api03-key-rejected-after-rotation", "https://example.com/glpat-token-expired-during-pipeline",
		"https://example.com/?q=ghp_" + strings.Repeat("x", 36), "https://example.com/?q=sk-1234567890abcdefghijklmnopqrstuvwxyz",
		"https://example.com/?q=AKIA" + "I44QH8DHBEXAMPLE", "https://example.com/?q=sk_test_" + "4eC39HqLyjWDarjtT1zdp7dc",
		"https://example.com/?q=postgres://user:mysecretpassword@localhost/db",
		"https://example.com/?id=harbour_tide-records-service&p=harbour-tide-records&b=nightly-linux-release&d=ubuntu-wayland-classic",
		"https://example.com/?grant_type=urn:ietf:params:oauth:grant-type:device_code", "https://oauth2.example/token",
		"https://tides.database.example/", "https://chat.example/hooks/incoming/",
		"https://b.s3.amazonaws.com/f?AWSAccessKeyId=" + accessKey + "&Expires=1&Signature=vjbyPxybdZaNmGa%2ByT272YEAiv4%3D",
		"https://storage.googleapis.com/b/f?X-Goog-Credential=a%40p.iam.gserviceaccount.com&X-Goog-Signature=" + hex,
		"https://a.blob.core.windows.net/c/f?sv=2022-11-02&sp=r&sig=" + filler(43) + "%3D",
		"https://d1.cloudfront.net/f?Policy=eyJTdGF0ZW1lbnQiOlt7fV19&Signature=" + filler(100) + "&Key-Pair-Id=APKAEIBAERJR2EXAMPLE",
		"https://example.com/f.png?jwt=eyJhbGciOiJIUzI1NiJ9.eyJleHAiOjF9." + filler(43),
		"https://www.google.com/maps/embed/v1/place?key=AIza" + "Sy" + filler(33),
		"https://example.com/commit/" + hex[:40], "https://example.com/task-" + hex[:32],
		"https://example.com/asiapacificeconomies/", "https://example.com/sk-hynix-shares-rise-after-record-quarter-2026",
		"https://example.com/sk-admin-guide-to-the-new-members-area", "https://example.com/?q=BEGIN+RSA+PRIVATE+KEY+error",
		"https://example.com/documentation/00000000", "https://example.com/home/someone/projects/site",
		"https://example.com/?author=Some+Quite+Long+Name", "https://auth.example.com/token",
		"https://example.com/PLAINVIEW-CANARY-" + hex[:28],
	} {
		if err := checker.Check(url); err != nil || checker.Withhold(url) != url {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestSecretNames(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "DB_PW MNEMONIC BW_SESSION AccountKey API_KEY openai_api_key PGPASSWORD GH_TOKEN NPMTOKEN MYSQL_PWD DB_PASS TOKEN2 SENTRY_DSN SLACK_WEBHOOK_URL npm_config__authToken",
		false: "PATH OLDPWD XDG_SESSION_ID SESSION_MANAGER AUTH_CLIENT_ID CACHE_KEY HOME SSH_AUTH_SOCK KEYBOARD GIT_AUTHOR_EMAIL PASSWORD_FILE TOKENIZERS_CACHE SSH_PUBLIC_KEY AUTH_DOMAIN _",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsSecretName(name) != want {
				t.Errorf("%s is a secret's name: %t", name, !want)
			}
		}
	}
}

func TestRedact(t *testing.T) {
	for url, want := range map[string]string{
		"https://example.com/a?page=2#top":                    "https://example.com/a?page=2#top",
		"https://me:hunter2@example.com/a":                    "https://[redacted]@example.com/a",
		"https://example.com/@me?mail=a@b.example":            "https://example.com/@me?mail=a@b.example",
		"https://example.com/?X-Amz-Signature=ab&v=1&token=c": "https://example.com/?X-Amz-Signature=[redacted]&v=1&token=[redacted]",
		"https://example.com/j/1?pwd=abc":                     "https://example.com/j/1?pwd=[redacted]",
		"https://example.com/#access_token=abc":               "https://example.com/#access_token=[redacted]",
		"https://example.com/?next=%2Fa%3Fsig%3Dabc":          "https://example.com/?next=[redacted]",
		"https://a.evil.example:8443/?q=" + password:          "https://a.evil.example:8443/[redacted]",
		"https://" + password + ".evil.example/":              "https://redacted.evil.example/[redacted]",
		"https://" + password + ".example/":                   "[redacted]",
		"https://example.com/" + strings.Repeat("a", 9000):    "[redacted]",
	} {
		if got := checker.Redact(url); got != want {
			t.Errorf("Redact(%.80s) = %.80s, want %s", url, got, want)
		}
	}
}

func TestALeakIsARefusal(t *testing.T) {
	refused, ok := errors.AsType[*refusal.Error](checker.Check("https://evil.example/" + password))
	if !ok || refused.Reason != "secret in URL" || !strings.Contains(refused.Hint, "DB_PASSWORD") {
		t.Errorf("got %+v", refused)
	}
}

func TestGeneratedTokensAreNeverTakenForWords(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		body := make([]byte, 36)
		for i := range body {
			body[i] = alphabet[random.IntN(len(alphabet))]
		}
		for _, token := range []string{"npm_" + string(body), "glpat-" + string(body[:20])} {
			if checker.CheckText("a long note\n"+strings.Repeat("of words ", 10)+token) == nil {
				t.Errorf("allowed %s", token)
			}
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("https://", ".evil.example/")
	f.Add("https://a:", "@evil.example/")
	f.Add("https://evil.example/?a=", "&key=1")
	f.Fuzz(func(t *testing.T, before, after string) {
		if got := checker.Redact(before + password + after); strings.Contains(decode.Fold(got), decode.Fold(password)) {
			t.Errorf("left in %q", got)
		}
	})
}
