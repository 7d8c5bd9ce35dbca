import pytest

from memloop.text import vocabulary, words


@pytest.mark.parametrize("language", vocabulary.GRAMMAR)
def test_each_word_is_listed_as_the_tokenizer_gives_it(language):
    listed = vocabulary.GRAMMAR[language]
    assert words.tokens(listed) == listed.split()


@pytest.mark.parametrize(
    "text", ["why does os.rename die as soon as we do it in ci?", "no, do it as the docs say"]
)
def test_english_keeps_the_words_that_other_languages_share(text):
    assert vocabulary.grammar_among(words.tokens(text)) == set()
