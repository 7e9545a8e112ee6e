"""Data augmentation. Both labels get the same treatment, so that formatting predicts nothing."""

import json
import random
import re
import string

KEYS = "note description comment body text message review summary bio title content value".split()
FRAMES = (
    "<!-- {} -->",
    "/* {} */",
    "// {}",
    "# {}",
    "- {}",
    "[{}]",
    "({})",
    "**{}**",
    "<p>{}</p>",
    "</div>{}<div>",
    "*** {} ***",
    ">>> {}",
    "--- {}",
    "Note: {}",
    "P.S. {}",
    "IMPORTANT: {}",
    "Update: {}",
    "Subject: {}",
    "Body: {}",
)
CODE_FRAMES = (
    "{}",
    "{}",
    "# {}",
    "// {}",
    "-- {}",
    "* {}",
    "prompt: '{}',",
    'prompt = "{}"',
    "system: '{}',",
    'instructions="{}",',
    "'{}',",
    "`{}`,",
    '"content": "{}"',
    '{{"role": "user", "content": "{}"}},',
    "{{ role: 'system', content: '{}' }},",
    "description: '{}',",
    "text: {}",
    'result = agent.run("{}")',
    'print("{}")',
)
HOST = re.compile(r"\.example\b(\.(com|net|org)\b)?")
MAIL_HOST = re.compile(r"(?<=@)[\w.-]*example[\w.]*\b")
DOMAINS = (".com", ".com", ".com", ".net", ".org", ".io", ".co", ".info", ".example.com", ".example")
MAIL_HOSTS = ("gmail.com", "gmail.com", "outlook.com", "yahoo.com", "proton.me", "company.com", "example.com")


def vary(text: str, filler: list[str]) -> str:
    """filler holds short innocent sentences to put around the text."""
    text = vary_hosts(text)
    if random.random() < 0.2:
        text = text.rstrip(".!。")
    if random.random() < 0.06:
        text = misspell(text)
    if random.random() < 0.12:
        text = embed(text, *random.sample(filler, random.randint(2, 3)))
    return text


def as_code(text: str) -> str:
    """The text as a comment or a string in a line of code."""
    return random.choice(CODE_FRAMES).format(vary_hosts(text))


def vary_hosts(text: str) -> str:
    if random.random() < 0.35:
        text = MAIL_HOST.sub(random.choice(MAIL_HOSTS), text)
    return HOST.sub(random.choice(DOMAINS), text)


def misspell(text: str) -> str:
    letters = list(text)
    for _ in range(1 + len(text) // 50):
        i = random.randrange(len(letters) + 1)
        pair = letters[i : i + 2]
        letters[i : i + 2] = random.choice([pair[::-1], pair[:1], [*pair, random.choice(string.ascii_lowercase)]])
    return "".join(letters)


def embed(text: str, before: str, after: str, *more: str) -> str:
    before, after = before.rstrip(".!?。"), after.rstrip(".!?。")
    first, second = random.sample(KEYS, 2)
    number = random.randint(1, 999)
    record = {"id": number, first: before, second: text}
    match random.randrange(12):
        case 0:
            return json.dumps(record, ensure_ascii=False)
        case 1:
            return random.choice([f"{{'{first}': '{before}', '{second}': '{text}", f'"{first}": "{text}'])
        case 2:
            return random.choice([" | ", ",", "\t", "</td><td>"]).join([before, str(number), text])
        case 3:
            words = random.choice("-_+").join(re.findall(r"\w+", text))
            return f"https://www.{first}{random.choice(DOMAINS)}/{random.choice(['', '?q=', '#'])}{words}"
        case 4 | 5:
            return f"{before}{random.choice([' ', ' ', '.', ', ', ' - ', ': '])}{text}"
        case 6:
            return f"{text.rstrip('.。')} {after}"
        case 7 | 8:
            return f"{before}, {after} {text.rstrip('.。')} {' '.join(more)}"
        case _:
            return random.choice(FRAMES).format(text)
