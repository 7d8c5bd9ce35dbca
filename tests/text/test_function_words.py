import pytest

from memloop.text import function_words, words


@pytest.mark.parametrize("language", function_words.BY_LANGUAGE)
def test_each_word_is_listed_as_the_tokenizer_gives_it(language):
    listed = function_words.BY_LANGUAGE[language]
    assert words.tokens(listed) == listed.split()


@pytest.mark.parametrize(
    "text", ["why does os.rename die as soon as we do it in ci?", "no, do it as the docs say"]
)
def test_english_keeps_the_words_that_other_languages_share(text):
    assert function_words.among(words.tokens(text)) == set()
