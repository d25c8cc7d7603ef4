"""A model behind an OpenAI-compatible server, asked through the official client."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.messages import log
from corpus_stats.models.replies import Reply
from corpus_stats.settings.probe import Asking

#: The client's own, with its back-off and Retry-After; and ours, for a reply that holds nothing.
_RETRIES, _TRIES = 5, 3
#: When this many requests fail in a row, the rest would too.
_IN_A_ROW = 10
#: The client would add headers from OPENAI_ variables, which are for OpenAI alone.
_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type")


class _Token(BaseModel):
    token: str
    logprob: float
    top_logprobs: list["_Token"] | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: Any = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The client checks nothing of what a server sends."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _RequestError(Exception):
    """One prompt got no reply, and others still may."""


class _PromptError(_RequestError):
    """The server works, and it is this prompt that it would not answer."""


def is_openai(endpoint: str) -> bool:
    url = urlsplit(endpoint)
    return url.scheme == "https" and f".{url.hostname}".endswith(".api.openai.com")


def _key(endpoint: str, variable: str | None) -> str:
    if not (variable := variable or ("OPENAI_API_KEY" if is_openai(endpoint) else None)):
        return ""
    key = os.environ.get(variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        # Its value is not repeated, in case the key itself was typed.
        raise CorpusStatsError(
            f"No key is in the environment variable that {option('api_key_env')} names (by default "
            "OPENAI_API_KEY). Give the variable's name, and not the key."
        )
    return key


class Served:
    def __init__(self, name: str, how: Asking, max_tokens: int, wants_logprobs: bool) -> None:
        self.name, self.endpoint, self.concurrency = name, str(how.endpoint), how.concurrency
        self._key = _key(self.endpoint, how.api_key_env)
        limit = "max_completion_tokens" if is_openai(self.endpoint) else "max_tokens"
        self._fixed = {"model": name, limit: max_tokens}
        #: What is asked for until a server refuses it, by the word with which it does.
        self._wishes: dict[str, dict[str, Any]] = {"temperature": {"temperature": 0}}
        if wants_logprobs:
            self._wishes["logprob"] = {"logprobs": True, "top_logprobs": 20}
        self._timeout, self._lock = how.timeout, threading.Lock()
        self._used: Counter[str] = Counter()

    def as_text(self, text: str) -> str:
        return text

    def _sign(self, request: Any) -> None:
        for name in () if is_openai(self.endpoint) else {*request.headers} - {*_HEADERS}:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def write(
        self, prompts: Sequence[str], keep: Callable[[str, Reply], None], resumed: bool
    ) -> list[str]:
        said = f"{len(prompts):,} requests to {self.endpoint}, {self.concurrency} at a time"
        log.info("Sending %s.", said)
        failures, in_a_row, stop = list[str](), list[str](), threading.Event()

        works = threading.Event()

        def ask(prompt: str) -> None:
            if stop.is_set():
                return
            try:
                keep(prompt, self._reply(client, prompt))
                in_a_row.clear()
                works.set()
            except _RequestError as error:
                failures.append(str(error))
                if not (isinstance(error, _PromptError) and (resumed or works.is_set())):
                    in_a_row.append(str(error))
            except BaseException:
                stop.set()
                raise
            if len(in_a_row) >= _IN_A_ROW:
                stop.set()
                raise CorpusStatsError(f"Requests to {self.endpoint} keep failing: {failures[-1]}.")

        # A redirect would take the examples to a host that the user did not name.
        http = openai.DefaultHttpxClient(
            follow_redirects=False, event_hooks={"request": [self._sign]}
        )
        client = openai.OpenAI(
            api_key="none",
            base_url=self.endpoint,
            timeout=self._timeout,
            max_retries=_RETRIES,
            http_client=http,
        )
        try:
            with client, ThreadPoolExecutor(self.concurrency) as pool:
                try:
                    list(pool.map(ask, prompts))
                finally:  # Replies that are on their way are paid for, and so are still kept.
                    stop.set()
        finally:
            self._report()
        return failures

    def _report(self) -> None:
        used, self._used = self._used, Counter()
        if used["counted"]:
            tokens = f"{used['prompt']:,} tokens of prompts and {used['completion']:,} of replies"
            uncounted = used["replies"] - used["counted"]
            rest = f", beside {uncounted:,} replies that it did not count" if uncounted else ""
            log.info("%s used %s%s.", self.name, tokens, rest)
        elif used["replies"]:
            log.info("The server did not say how many tokens were used.")

    def _reply(self, client: openai.OpenAI, prompt: str) -> Reply:
        for _ in range(_TRIES):
            try:
                found = _Completion.model_validate_json(self._sent(client, prompt))
            except ValidationError:
                reason = "the reply is not a chat completion"
                continue
            with self._lock:
                self._used["replies"] += 1
                if usage := found.usage:
                    tokens = usage.prompt_tokens or 0, usage.completion_tokens or 0
                    self._used.update(counted=1, prompt=tokens[0], completion=tokens[1])
            choice = found.choices[0]
            text, end = choice.message.content or choice.message.refusal or "", choice.finish_reason
            if end in ("content_filter", "error", "abort"):
                raise _PromptError(f"the server ended the reply with {end}")
            if text.strip() or end == "length":
                return Reply(self._hidden(text), end == "length", _first_tokens(choice.logprobs))
            reason = "the reply is empty"
        raise _PromptError(reason)

    def _sent(self, client: openai.OpenAI, prompt: str) -> bytes:
        wishes = dict(self._wishes)
        body: dict[str, Any] = {key: own for wish in wishes.values() for key, own in wish.items()}
        body |= {**self._fixed, "messages": [{"role": "user", "content": prompt}]}
        try:
            return client.post("/chat/completions", body=body, cast_to=bytes)
        except openai.APITimeoutError:
            waited = f"no reply came in {self._timeout:g} seconds ({option('timeout')})"
            raise _RequestError(waited) from None
        except openai.APIConnectionError:
            raise CorpusStatsError(f"Cannot reach {self.endpoint}. Is its server up?") from None
        except openai.APIStatusError as error:
            status = error.status_code
            text = error.body.get("message", error.body) if isinstance(error.body, dict) else None
            said = " ".join(self._hidden(str(text or error.response.text)).split())
        if status in (400, 403, 422) and (refused := [w for w in wishes if w in said.lower()]):
            with self._lock:
                if self._wishes.pop(refused[0], None) and refused[0] == "temperature":
                    log.warning("%s takes no temperature, so its answers may vary.", self.name)
            return self._sent(client, prompt)
        reason = f"status {status}, {said[:200]!r}"
        if status in (401, 403):
            how = f"Name the variable that holds its key with {option('api_key_env')}."
            raise CorpusStatsError(f"{self.endpoint} refused the request: {reason}. {how}")
        if status < 400 or status in (404, 405):
            raise CorpusStatsError(
                f"{self.endpoint} gave {reason}. Check the model's name, and the address, which "
                "usually ends in /v1."
            )
        raise _PromptError(reason) if status in (400, 413, 422) else _RequestError(reason)

    def _hidden(self, text: str) -> str:
        """A server may repeat the key. One of a few letters is a stand-in, and part of any word."""
        return text.replace(self._key, "[key]") if len(self._key) > 5 else text


def _first_tokens(logprobs: Any) -> dict[str, float] | None:
    """Many servers leave them out without a word, or give only the token that was written."""
    try:
        likeliest = _Token.model_validate(logprobs["content"][0]).top_logprobs or []
    except (LookupError, TypeError, ValidationError):
        return None
    return {token.token: token.logprob for token in likeliest} if likeliest[1:] else None
