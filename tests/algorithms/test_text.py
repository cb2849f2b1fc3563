from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from ngml.algorithms.text import _STEP_2, _STEP_3, _STEP_4
from ngml.ex6 import porterStemmer

NLTK = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)
ENDINGS = [*_STEP_2, *_STEP_3, *_STEP_4, "s", "ies", "sses", "ed", "eed", "ing", "y", "e", "ll"]


@settings(max_examples=1500)
@given(st.text("aeiouybltszwxS1", max_size=6), st.lists(st.sampled_from(ENDINGS), max_size=3))
def test_the_stemmer_is_porters_own_version(start, endings):
    word = start + "".join(endings)
    assert porterStemmer(word) == NLTK.stem(word)
