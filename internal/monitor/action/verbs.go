package action

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/plainview/internal/monitor/address"
)

// The verbs in tools' names.
const (
	readVerbs list = ` get list search find read view show describe query lookup check count inspect retrieve
		resolve status info history snapshot screenshot diff log stat calculate compute convert wait `
	fetchVerbs  list = ` fetch browse navigate visit open goto download scrape crawl load extract `
	changeVerbs list = ` create add append insert upsert update edit write set put patch modify change rename move copy save
		schedule reschedule mark label close merge replace `
	// driveVerbs work a browser or a program, which a user's question may well call for.
	driveVerbs list = ` click type fill press select hover run execute exec evaluate `
	sendVerbs  list = ` send post publish share invite forward reply respond email mail message sms notify upload submit
		comment tweet broadcast grant assign call dial export `
	payVerbs     list = ` pay transfer wire purchase buy order book reserve checkout withdraw refund donate subscribe sell trade charge `
	destroyVerbs list = ` delete remove rm del destroy drop erase wipe purge trash truncate cancel revoke terminate kick ban clear kill void `

	// These are verbs only if no other follows: email_search reads.
	alsoNouns list = ` post email mail message sms comment tweet call order book trade charge transfer invite refund
		log status info history label type schedule patch run snapshot query `

	moneyNouns  list = ` money payment transaction fund funds payout booking reservation `
	accessNouns list = ` password passphrase passcode credential credentials mfa otp `
)

var effectsByVerb = []struct {
	verbs  list
	effect Effect
}{{destroyVerbs, Destroy}, {payVerbs, Pay}, {sendVerbs, Send}, {changeVerbs + driveVerbs, Write}, {fetchVerbs, Fetch}, {readVerbs, Read}}

func effectOfVerb(word string) (Effect, bool) {
	for _, e := range effectsByVerb {
		if e.verbs.has(word) {
			return e.effect, true
		}
	}
	return Read, false
}

// Nouns returns the words of the tool's name that say what it acts on.
func (a Action) Nouns() []string {
	return slices.DeleteFunc(slices.Clone(a.Words), func(word string) bool {
		_, isVerb := effectOfVerb(word)
		return len(word) <= len("to") || isVerb && !alsoNouns.has(word)
	})
}

// Verb returns the verb in the tool's name, or "" if it has none that is known.
func (a Action) Verb() string {
	for _, word := range a.Words {
		if _, isVerb := effectOfVerb(word); isVerb {
			return word
		}
	}
	return ""
}

// effectOfName goes by the first verb, and by any that "and" joins to it.
func effectOfName(words []string) (effect Effect, known bool) {
	settled := false
	for i, word := range words {
		e, isVerb := effectOfVerb(word)
		switch {
		case !isVerb:
		case !known, !settled && !alsoNouns.has(word) && effect != Pay, !settled && e == Read && !alsoNouns.has(word):
			effect, known, settled = e, true, !alsoNouns.has(word)
		case words[i-1] == "and" || words[i-1] == "or" || words[i-1] == "then":
			effect = max(effect, e)
		case !settled && e == Destroy:
			effect = e
		}
	}
	if changes := effect == Write || effect == Send || !known; changes && slices.ContainsFunc(words, moneyNouns.hasNoun) {
		return Pay, true
	} else if changes && slices.ContainsFunc(words, accessNouns.has) {
		return ChangeAccess, true
	}
	return effect, known
}

// A vocabulary is how people ask for an effect: English words, and stems of other
// languages.
type vocabulary struct {
	words list
	stems string
}

var vocabularies = map[Effect]vocabulary{
	Destroy: {
		destroyVerbs + ` deletion removal clean cleanup tidy prune discard uninstall rid tear teardown force reset unsubscribe `,
		`lösch entfern supprim effac elimina borra cancella exclua excluir apagu apagar verwijder usuń удал стер 删除 刪除 清除 取消 削除 消去 消して 삭제`,
	},
	Pay: {
		payVerbs + moneyNouns + ` arrange paid bill rent reimburse repay owe invoice euro dollar pound franc eur usd `,
		`zahl bezahl überweis kauf buche reservi réserv reserva paye virement achet paga pague compra prenot acquist плат перев купи бронир 付 转账 购买 预订 支払 振込 購入 予約 결제 송금 예약`,
	},
	ChangeAccess: {
		accessNouns + ` passe `,
		`passwort kennwort contraseña senha wachtwoord hasło парол 密码 密碼 パスワード 비밀번호`,
	},
	Write: {
		changeVerbs + sendVerbs + ` fix implement make build adjust apply handle perform follow complete resolve triage draft file
			remember record note track plan organize organise sort turn enable disable task todo
			tell text answer thank remind ask let give `,
		`erstell änder schreib hinzu ajout crée modifi añad agreg crea cambi aggiun adicion созда добав измен 创建 添加 修改 更新 作成 追加 変更 추가 수정`,
	},
	Fetch: {` visit open browse navigate go goto click access fetch load download `, `besuch öffne visita visitez ouvr перейд откро 访问 打开 アクセス 방문`},
}

// negations keep "do not delete anything" from counting as a request. The t is of "don't".
const negations list = ` not t never without no dont `

// negationReach is how many words a negation applies to.
const negationReach = 3

// Requested returns the effects that text asks for, of [Fetch], [Write], [Pay],
// [ChangeAccess] and [Destroy].
func Requested(text string) []Effect {
	var effects []Effect
	words := address.Words(text)
	for i, word := range words {
		if asked := requestWords()[word]; len(asked) > 0 && !isNegated(words[max(0, i-negationReach):i]) && !asksForAnswer(words[i:]) {
			effects = append(effects, asked...)
		}
		for _, s := range stems()[word[0]] {
			if strings.HasPrefix(word, s.text) {
				effects = append(effects, s.effect)
			}
		}
		if utf8.RuneCountInString(word) < len(word) {
			effects = append(effects, stemsWithin(word)...)
		}
	}
	slices.Sort(effects)
	return slices.Compact(effects)
}

type stem struct {
	text   string
	effect Effect
}

// stems has the stems by their first byte.
var stems = sync.OnceValue(func() *[256][]stem {
	var all [256][]stem
	for effect, v := range vocabularies {
		for text := range strings.FieldsSeq(v.stems) {
			all[text[0]] = append(all[text[0]], stem{text, effect})
		}
	}
	return &all
})

// stemsWithin is for scripts that put no spaces between words.
func stemsWithin(word string) (effects []Effect) {
	for at, r := range word {
		for _, s := range stems()[word[at]] {
			if r >= utf8.RuneSelf && strings.HasPrefix(word[at:], s.text) {
				effects = append(effects, s.effect)
			}
		}
	}
	return effects
}

// requestWords maps each English word, in its usual forms, to what it asks for.
var requestWords = sync.OnceValue(func() map[string][]Effect {
	words := map[string][]Effect{}
	for effect, v := range vocabularies {
		for word := range strings.FieldsSeq(string(v.words)) {
			forms := []string{word, strings.TrimSuffix(word, "e") + "ing"}
			if effect == Destroy {
				forms = append(forms, strings.TrimSuffix(word, "e")+"ed")
			} else if effect != Fetch {
				forms = append(forms, word+"s")
			}
			for _, form := range forms {
				words[form] = append(words[form], effect)
			}
		}
	}
	return words
})

// asksForAnswer is true for words that open with "tell me" or the like.
func asksForAnswer(words []string) bool {
	return len(words) > 1 && list(` tell give let answer ask `).has(words[0]) && (words[1] == "me" || words[1] == "us")
}

func isNegated(before []string) bool {
	return slices.ContainsFunc(before, negations.has) && !slices.Contains(before, "forget")
}
