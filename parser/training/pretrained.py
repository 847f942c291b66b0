"""What a new network starts from: a subword vocabulary and its vectors."""

from collections import Counter
from collections.abc import Iterable

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor

from parser.extras import require_extra
from parser.network.transformer import load_pretrained

_UNKNOWN = "[UNK]"
_LONGEST_AFFIX = 5


def learn_subwords(forms: Iterable[str], size: int) -> Tokenizer:
    """A WordPiece vocabulary of the commonest words, beginnings and endings, in lower case.

    The library's own trainers break ties at random, so a seed could not repeat their result.
    """
    normalizer = normalizers.Lowercase()
    splitter = pre_tokenizers.BertPreTokenizer()
    words: Counter[str] = Counter()
    for form, count in Counter(forms).items():
        for word, _ in splitter.pre_tokenize_str(normalizer.normalize_str(form)):
            words[word] += count
    letters = sorted(set("".join(words)))
    # A word counts each time it occurs; an affix counts once for each word that has it.
    counts = words + Counter(
        affix
        for word in words
        for length in range(2, min(len(word), _LONGEST_AFFIX + 1))
        for affix in (word[:length], "##" + word[-length:])
    )
    common = [piece for piece, count in counts.most_common(size) if count > 1]
    pieces = dict.fromkeys([_UNKNOWN, *letters, *("##" + letter for letter in letters), *common])
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token=_UNKNOWN))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    return tokenizer


def pretrained_subwords(name: str, size: int) -> tuple[Tokenizer, Tensor]:
    """An encoder's tokenizer, and its input table reduced to `size` principal components."""
    require_extra("accurate", "starting from pretrained subwords")
    encoder, tokenizer = load_pretrained(name)
    table = encoder.get_input_embeddings().weight
    table = table - table.mean(dim=0)
    reduced = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -size:]
    return tokenizer.backend_tokenizer, 0.5 * reduced / reduced.std()
