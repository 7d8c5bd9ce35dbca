import re
import sqlite3

from helpers import ROOT

from memloop.text.vocabulary import stem


def test_stems_are_those_of_the_full_text_index():
    text = " ".join(path.read_text("utf-8") for path in (ROOT / "memloop").rglob("*.py"))
    words = sorted(set(re.findall("[a-z]{4,40}", text.lower())))
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize = 'porter unicode61')")
    db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
    db.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(words))
    indexed = {words[row]: term for term, row in db.execute("SELECT term, doc FROM stems")}
    db.close()
    assert len(indexed) > 3000
    assert {word: stem(word) for word in words} == indexed
