"""A vocabulary, four e-mails and a labelled corpus that agree with one another."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.random import Generator

SAMPLES = {
    "emailSample1.txt": """\
> Does anyone know why the build fails on the test server?

I think the problem is in the patch from last week. I wrote some notes at
http://example.org/notes and will send a fix to list@example.org after the
meeting at 10. Thanks for the report!
""",
    "emailSample2.txt": """\
Thanks for the draft of your paper. I have a question about the code in
chapter 3: the error does not fall when I run it with the new version.
Could we discuss it at the meeting tomorrow? I think the data file is wrong.
""",
    "spamSample1.txt": """\
<b>You are our lucky winner!</b> Claim your $5000 cash prize now.
This free offer is guaranteed, with no risk. Click http://example.com/prize
today, or reply to be removed from our list.
""",
    "spamSample2.txt": """\
Earn money from home! Order now and save 90% with our exclusive discount.
Cheap credit, a free bonus and the best price, guaranteed. Click here.
""",
}

# Porter stems: those of spam, those of other mail, and those that both use.
_SPAM = """best bonu cash cheap claim click credit discount dollarnumb earn exclus free guarante
    home lucki monei offer order our price prize remov risk save winner"""
_HAM = """anyon build chapter code data discuss draft error fail file fix meet note paper patch
    problem question report server test thank think tomorrow version wrote"""
_COMMON = """about after and ar at be could doe emailaddr fall for from have here httpaddr in is it
    know last list new no not now number of on or repli run send some the thi to todai we week when
    why will with wrong you your"""


def vocabulary() -> list[str]:
    """1,899 stems in order: the samples' own, filled up with nonsense that is its own stem."""
    stems = f"{_SPAM} {_HAM} {_COMMON}".split()
    nonsense = map("".join, product("bdfgklmnprstv", "aeiou", "lmnr", "aou", "bkz"))
    return sorted([*stems, *list(nonsense)[: 1899 - len(stems)]])


def corpus(rng: Generator, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Which of `words` occur in each of 5,000 e-mails, and which e-mails are spam."""
    rates = np.tile(0.06 * rng.random(len(words)) ** 2, (2, 1))  # in other mail, and in spam
    for stems, in_ham, in_spam in ((_SPAM, 0.04, 0.25), (_HAM, 0.2, 0.03), (_COMMON, 0.4, 0.4)):
        chosen = np.isin(words, stems.split())
        rates[:, chosen] = np.outer([in_ham, in_spam], rng.uniform(0.7, 1.3, chosen.sum()))
    y = (rng.random(5000) < 0.32).astype(int)
    return rng.random((5000, len(words)), dtype=np.float32) < rates.astype(np.float32)[y], y
