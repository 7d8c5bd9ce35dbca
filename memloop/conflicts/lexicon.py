"""What a claim is made of, and the words by which a sentence is read as one."""

from __future__ import annotations

from typing import NamedTuple

from memloop.text.vocabulary import STOP_WORDS, stem
from memloop.text.words import fold

Words = frozenset[str]

# The kinds of value that the rules single out. The lexicon's groups are kinds too.
NAME = "name"  # a product or a setting, which could be the rival of anything
PLACE = "place"


class Value(NamedTuple):
    kind: str
    text: str


class Claim(NamedTuple):
    """For example, "the API port is 8080" has the subject {api, port} and the value 8080."""

    subject: Words
    values: frozenset[Value]
    words: Words  # the subject and the values together
    is_negated: bool
    says_not: bool  # negated by "not" or "never", rather than by a word such as "disable"
    sequence: tuple[str, ...]  # the words as they came
    is_whole_choice: bool = False  # "X instead of Y", compared with another only for a swap
    sooner: Words = frozenset()  # what happens first, in "X before Y" or "Y after X"
    option: Words = frozenset()  # in a choice between two, the one that this claim is about
    versus: Words = frozenset()  # and the other
    topic: str = ""  # a gotcha's [module]
    problem: Words = frozenset()  # what a gotcha's rule is for


def _words(text: str) -> frozenset[str]:
    return frozenset(stem(fold(word)) for word in text.split())


def _groups(text: str) -> dict[str, Value]:
    """Read a table with a kind and its values on each line. Words joined by `=` mean the same."""
    table = {}
    for line in text.strip().splitlines():
        kind, *values = line.split()
        for value in values:
            for word in _words(value.replace("=", " ")):
                table[word] = Value(kind, value)
    return table


def _folded(text: str) -> tuple[str, ...]:
    return tuple(fold(text).split())


NEGATIONS = frozenset(
    _folded(
        """not no never none nobody nothing neither nor cannot avoid dont nicht nie niemals kein
        keine keinen keinem keiner ohne nunca jamás sin não sem ne pas jamais aucun aucune sans
        non mai niet nooit geen nigdy không đừng не нет нельзя никогда без ні ніколи"""
    )
)
# Each is the negation of a word in FILLER, so "disabled" against "enabled" needs no pairing.
REVERSALS = _words(
    """disable forbid forbidden ban prohibit disallow deactivate skip stop optional unnecessary
    without off block strip drop remove discard omit exclude suppress deny reject refuse ignore
    deprecated"""
)
# Other languages are matched by how a word starts, which covers its inflections.
FOREIGN_REVERSALS = _folded(
    """deaktiv verbot ausgeschalt desactiv deshabilit prohibid opcional desativ desabilit
    proibid désactiv interdi facultati отключ выключ запрещ необязат"""
)
FOREIGN_FILLER = _folded(
    """verwend benutz aktivier eingeschalt erlaub erforderlich pflicht activ habilit permit
    obligat obrigat utilis utiliz autoris ativad использ выбра решил gewählt entschied elegi
    escolh opta choisi включ разреш обязат"""
)
# These turn into their opposites with in-, im-, il- or ir-.
NEGATABLE = _words(
    """valid compatible secure active correct complete consistent possible mutable legal
    relevant visible accessible sensitive dependent reversible eligible"""
)
IRREGULAR = {
    "sent": "send",
    "built": "build",
    "written": "write",
    "kept": "keep",
    "ran": "run",
    "held": "hold",
    "shown": "show",
    "hidden": "hide",
    "thrown": "throw",
    "made": "make",
    "taken": "take",
    "denied": "deny",
}
CONJUNCTIONS = frozenset(
    _folded(
        "and or und oder y o e ou et и или 和 与 或 と や 와 과 : ist sind es son é est sont это"
    )
)
FOREIGN = frozenset(
    _folded(
        """der die das den dem des ein eine einen ist sind wird werden für und wir mit auf im
        bei beträgt nutzen immer el la los las un una es son para por de del en se con usar
        usamos usa siempre está están le les du est sont pour une nous sur dans toujours o os em
        na da é são uma sempre il di è à au в на для и с мы всегда это можно нужно"""
    )
)
CHOOSING = _words(
    "use using used uses choose chose chosen prefer pick adopt select favour favor standardize"
)
FILLER = (
    CHOOSING
    | STOP_WORDS
    | _words(
        """always must shall may need needs require required mandatory necessary enable allow permit
    activate support safe ok okay fine please now currently still just longer anymore again ever
    every each decide agreed team project repo turn set run ran listen going go get got via
    through inside within into per new instead only directly make sure keep under equal include
    accept retain preserve add able happen occur hold cause even full rather"""
    )
)
COPULAS = frozenset("is are was were be = :".split())
PREPOSITIONS = frozenset(
    "for in on at to with via from as by through inside into under when during".split()
)
PLACING = _words(
    """store host deploy write written live run built build manage format lint install indent
    send sent go keep kept save serve publish encode hash encrypt sign test log handle locate
    generate put back bundle compress render track point default authenticate name license merge
    switch move migrate read load fetch pull push upload export ship distribute install mount
    pin set target decode base parse measure express sort"""
)
ATTRIBUTES = _words(
    """port version timeout limit size ttl branch region name host hostname url path directory
    folder level format encoding timezone zone language locale currency licence license prefix
    owner database framework manager runner provider algorithm strategy length width count
    threshold interval default endpoint bucket domain image engine backend broker target depth
    budget retention expiry cap max maximum min minimum"""
)
# A number after one of these says which thing is meant, not what its value is.
LABELS = _words(
    """step worker entry item note issue ticket pr phase shard number goal task decision fact
    gotcha rule module writer branch case test option stage round line chapter section part bug
    migration adr rfc sprint day checkpoint service feature thing row record process thread job
    lesson topic component error code status table tier room floor choice example sample no
    session batch finding tenant queue lib library file"""
)
_SIZES = [
    ("duration", "ms millisecond", 0.001),
    ("duration", "s sec second", 1),
    ("duration", "min minute", 60),
    ("duration", "h hr hour", 3600),
    ("duration", "d day", 86400),
    ("duration", "week", 7 * 86400),
    ("duration", "month", 30 * 86400),
    ("duration", "year", 365 * 86400),
    ("share", "% percent", 1),
    ("bytes", "byte", 1),
    ("bytes", "kb kib", 2**10),
    ("bytes", "mb mib", 2**20),
    ("bytes", "gb gib", 2**30),
]
UNITS = {word: (kind, size) for kind, spellings, size in _SIZES for word in _words(spellings)}
_COUNTING = "zero one two three four five six seven eight nine ten".split()
NUMBERS = {word: str(value) for value, word in enumerate(_COUNTING)} | {"once": "1", "twice": "2"}
# A project has one of each, so naming two needs no shared subject to be a contradiction.
ONE_PER_PROJECT = frozenset(["js-packages", "indent", "quotes"])
CHOICES = _groups("""
js-packages npm pnpm yarn bun
py-packages pip poetry uv pipenv conda pdm
indent tabs spaces
quotes single double
datastore postgres=postgresql mysql mariadb sqlite mongodb=mongo
datastore redis memcached dynamodb cassandra s3 valkey
queue kafka rabbitmq sqs nats celery
cloud aws gcp azure heroku vercel netlify cloudflare
ci jenkins circleci travis gitlab github buildkite
ui react vue angular svelte
css tailwind bootstrap sass
web django flask fastapi rails express fastify
language python go=golang rust java kotlin typescript javascript ruby php swift
tests pytest unittest jest vitest mocha
browser playwright cypress selenium puppeteer
bundler webpack vite rollup esbuild parcel
formatter black ruff yapf prettier biome
api rest graphql grpc soap
data json yaml toml xml csv protobuf parquet
hash bcrypt argon2 scrypt md5 sha1 sha256 pbkdf2
case camelcase snake_case pascalcase kebab-case
merging rebase squash
branch main master develop trunk
zone utc local
""")
# These say when, so they are values wherever they stand.
TIMES = _groups("""
weekday monday=montag=lunes=lundi=понедельник tuesday=dienstag=martes=mardi=вторник
weekday wednesday=mittwoch=miércoles=mercredi=среду
weekday thursday=donnerstag=jueves=jeudi=четверг
weekday friday=freitag=viernes=vendredi=пятницу
weekday saturday=samstag=sábado=samedi sunday=sonntag=domingo=dimanche
period hourly daily=nightly weekly monthly quarterly yearly=annually
""")
# These are values only in a predicate: "the bucket is public", but not "the public bucket".
OPPOSITES = _groups("""
access public=publicly=público=pública=öffentlich=publique
access private=internal=privado=privada=privat=privé
timing synchronous=synchronously=sync asynchronous=asynchronously=async
agent automatic=automatically=automated manual=manually
state stateful stateless
writing read-only=readonly writable=read-write=writeable
case case-sensitive case-insensitive
letters lowercase uppercase
direction ascending descending
ends inclusive exclusive
loading lazy=lazily eager=eagerly
side client-side=client server-side=server
turns parallel=concurrently sequential=sequentially=serially
truth true false
path absolute relative
speed fast slow
door open closed
edge first last
health stable=reliable flaky
linking static=statically dynamic=dynamically
end top=start=beginning bottom=end
hand left right
age oldest newest
extreme minimum maximum
height high=higher=highest low=lower=lowest
rounding up down
rigour strict=strictly lenient=loose=permissive
reach global=globally local=locally remote=remotely
wording implicit=implicitly explicit=explicitly
number singular plural
theme light dark
consent opt-in opt-out
line online offline
layer foreground background
""")
# A thing has one or the other of these, so they are values before a noun too: "use lazy loading".
MANNERS = frozenset(
    "timing case letters direction ends loading path linking age rigour wording number".split()
)
OPPOSITE_VERBS = _groups("""
show show=display hide
fold expand collapse
add prepend append
pass pass=succeed fail
amount increase decrease=reduce
""")
