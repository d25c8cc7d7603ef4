"""What a probe and a prompt's file can say."""

from corpus_stats.settings.base import NotBlank, Settings


class PromptFile(Settings):
    """A `--prompt` file in TOML."""

    prompt: NotBlank
    #: The word with which the model gives each label. Default: the label's own name.
    words: dict[str, NotBlank] | None = None
