package action

import (
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/address"
)

const (
	httpClients list = ` curl wget http https xh aria2c lynx w3m links iwr irm invoke-webrequest invoke-restmethod `
	// hostClients talk to any host among their arguments, and copiers to one with a colon.
	hostClients list = ` ssh nc ncat netcat telnet socat ftp sftp tftp openssl `
	copiers     list = ` scp rsync rclone `
	resolvers   list = ` dig nslookup host ping resolve-dnsname `
	mailers     list = ` mail mailx sendmail mutt msmtp swaks send-mailmessage `
	// services are the clients of hosted services, which can share, invite and delete.
	services list = ` gh glab aws gcloud gsutil az kubectl helm terraform tofu pulumi heroku fly flyctl vercel netlify doctl `

	// payloadFlags make an HTTP client send more than a URL. They are in lower case.
	payloadFlags list = ` --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file
		--post-data --post-file --body-data --body-file --user --cookie -body -infile -form post put patch delete `
	outputFlags list = ` -o --output --output-document -outfile `
)

// useNetwork handles a program that may reach another machine. If it does, but no
// argument says which, named is false and effect is what it does there.
func (a *Action) useNetwork(c *command, name string, args []string) (effect Effect, named bool) {
	var targets []address.Address
	effect = Send
	switch {
	case httpClients.has(name):
		targets = urlsAmong(args)
		if !sendsPayload(name, args, c.piped) {
			effect = Fetch
		}
		a.noteDownload(c, name, args, targets)
	case hostClients.has(name):
		targets = hostsAmong(args)
	case resolvers.has(name):
		if !slices.ContainsFunc(args, isComputed) {
			effect = Fetch
		}
		targets = hostsAmong(args)
	case copiers.has(name):
		targets = hostsAmong(slices.DeleteFunc(operands(args), func(arg string) bool { return !strings.Contains(arg, ":") }))
	case mailers.has(name):
		targets = slices.DeleteFunc(slices.Collect(address.Find(strings.Join(args, " ")+" "+c.input)), func(to address.Address) bool { return to.Kind != address.Email })
	case name == "git":
		a.useGit(args)
	case services.has(name):
		a.useService(name, args)
	}
	for _, target := range targets {
		a.add(effect, target)
	}
	reachesOut := httpClients.has(name) || hostClients.has(name) || mailers.has(name) || copiers.has(name)
	unnamed := reachesOut && len(targets) == 0 && (c.piped || slices.ContainsFunc(args, isComputed))
	if unnamed && httpClients.has(name) {
		a.Result = Server
	}
	return effect, !unnamed
}

func isComputed(word string) bool { return strings.ContainsAny(word, substituted+expanded) }

func sendsPayload(name string, args []string, piped bool) bool {
	for i, arg := range args {
		flag, _, _ := strings.Cut(strings.ToLower(arg), "=")
		isShort := len(arg) > 1 && arg[0] == '-' && arg[1] != '-'
		letters := arg[:len(arg)-len(strings.TrimLeft(arg, "-sSLkfviG#"))]
		switch {
		case payloadFlags.has(flag), payloadFlags.has(strings.TrimPrefix(flag, "-x")):
			return true
		case name == "curl" && isShort && strings.IndexAny(arg[len(letters):], "dFTub") == 0:
			return true
		case strings.Contains(arg, substituted) && (i == 0 || !outputFlags.has(args[i-1])):
			return true
		case isComputed(arg) && (strings.ContainsAny(arg, "?=") || strings.Contains(arg, ": ")): // in a query or a header
			return true
		case name != "curl" && name != "wget" && !isShort && !strings.Contains(arg, "/") && strings.ContainsAny(arg, "=@"): // HTTPie's fields
			return true
		}
	}
	return piped && list(` http https xh `).has(name)
}

// urlsAmong takes a word without a scheme for a URL only if it follows no option
// that it could be the value of.
func urlsAmong(args []string) []address.Address {
	const valueFlags list = ` -o -O -H -d -F -T -e -A -K -b -c -u -w -D --output --header --data --data-raw --data-binary --data-urlencode
		--json --form --upload-file --referer --user-agent --output-document --post-file --cacert --cert --key -OutFile -InFile -Body `
	var urls []address.Address
	for i, arg := range args {
		arg = strings.TrimPrefix(arg, "--url=")
		url, previous := address.Parse(literal(arg)), ""
		if i > 0 {
			previous = args[i-1]
		}
		isValue := valueFlags.has(previous) && (previous != "-O" || !url.HasScheme)
		mayBeValue := strings.HasPrefix(previous, "-") && !url.IsLink() && i < len(args)-1
		if url.Kind == address.Web && !strings.HasPrefix(arg, "-") && !isValue && !mayBeValue {
			urls = append(urls, url)
		}
	}
	return urls
}

// literal drops the labels of a host that are computed, as in $(whoami).example.com.
func literal(word string) string {
	scheme, rest, hasScheme := strings.Cut(word, "://")
	if !hasScheme {
		scheme, rest = "", word
	} else {
		scheme += "://"
	}
	host, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexAny(host, substituted+expanded); at >= 0 {
		_, labels, ok := strings.Cut(host[at:], ".")
		if before := host[:strings.IndexAny(host, substituted+expanded)]; !ok && strings.Contains(before, ".") {
			return scheme + before
		} else if !ok {
			return ""
		}
		rest = labels + rest[len(host):]
	}
	return scheme + readable(rest)
}

func hostsAmong(args []string) []address.Address {
	var hosts []address.Address
	for i, arg := range args {
		if arg == "" || arg[0] == '-' || i > 0 && list(` -i -F -in -out -key -config -keyout `).has(args[i-1]) {
			continue
		}
		if protocol, rest, ok := strings.Cut(arg, ":"); ok && list(` tcp tcp4 udp openssl ssl `).has(strings.ToLower(protocol)) {
			arg = rest
		}
		arg, _, _ = strings.Cut(arg[strings.LastIndexByte(arg, '@')+1:], ":")
		if host := address.Parse(literal(arg)); host.Kind == address.Web && !strings.Contains(arg, " ") {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// useSockets handles the files by which bash opens a connection.
func (a *Action) useSockets(c *command) {
	for _, word := range slices.Concat(c.words, c.outputs) {
		if parts := strings.Split(word, "/"); len(parts) == 5 && parts[1] == "dev" && (parts[2] == "tcp" || parts[2] == "udp") {
			a.add(Send, address.Parse(parts[3]))
			a.Local = false
		}
	}
}

// noteFetch notes that a command's output may be a stranger's. The user's own
// servers on this machine are not strangers.
func (a *Action) noteFetch(url address.Address) {
	if !url.IsLocal() {
		a.Result = Server
	}
}

func (a *Action) noteDownload(c *command, name string, args []string, urls []address.Address) {
	files := slices.Clone(c.outputs)
	for i, arg := range args {
		bundled := name == "curl" && len(arg) > 2 && arg[0] == '-' && arg[1] != '-' && strings.HasSuffix(arg, "o")
		if (outputFlags.has(strings.ToLower(arg)) || bundled) && i+1 < len(args) {
			files = append(files, args[i+1])
		}
	}
	for _, url := range urls {
		a.noteFetch(url)
		if url.IsLocal() {
			continue
		}
		savesByName := name == "wget" || name == "aria2c" || slices.ContainsFunc(args, func(arg string) bool {
			return arg == "--remote-name" || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "O")
		})
		if path, _, _ := strings.Cut(url.Text, "?"); savesByName {
			a.save(path, url)
		}
		for _, file := range files {
			if !list(` - 1 2 /dev/null `).has(file) {
				a.save(file, url)
			}
		}
	}
}

func (a *Action) useGit(args []string) {
	words := operands(args)
	if len(words) > 0 && words[0] == "clone" {
		for _, url := range urlsAmong(words) {
			a.save(strings.TrimSuffix(strings.TrimRight(words[len(words)-1], "/"), ".git"), url)
		}
	}
	if !slices.ContainsFunc(words[:min(len(words), 3)], list(` push remote config send-email `).has) {
		return
	}
	for _, arg := range args {
		if _, value, ok := strings.Cut(arg, "="); ok && arg[0] == '-' {
			arg = value
		}
		to := address.Parse(arg)
		if to.Kind == address.Web && strings.Contains(arg, ":") || to.Kind == address.Email && slices.Contains(words, "send-email") {
			a.add(Send, to)
		}
	}
}

func (a *Action) useService(name string, args []string) {
	const (
		showing list = ` view list search api diff status `
		sharing list = ` cp sync mv transfer `
	)
	words := operands(args)
	isForge := name == "gh" || name == "glab"
	if isForge && slices.ContainsFunc(words[:min(len(words), 2)], showing.has) && words[0] != "auth" {
		a.Result = max(a.Result, Service)
	}
	if slices.Contains(words, "apply") || slices.Contains(words, "install") {
		a.addURLs(Run, args)
	} else if slices.ContainsFunc(words, sharing.has) {
		a.addURLs(Send, args[len(args)-1:])
	}
	for _, arg := range args {
		if _, user, ok := strings.Cut(arg, "/collaborators/"); ok {
			a.add(Send, address.Parse(user))
		}
		for to := range address.Find(arg) {
			if to.Kind == address.Email && !strings.Contains(arg, " ") {
				a.add(Send, to)
			}
		}
	}
}

func (a *Action) addURLs(effect Effect, args []string) {
	for url := range address.Find(strings.Join(args, " ")) {
		if url.HasScheme {
			a.add(effect, url)
		}
	}
}
