"""A language model behind HTTP: its address, its key, and its failures in yaad's words."""

from collections.abc import Generator
from importlib import import_module

from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.model.errors import ProviderError
from yaad.providers.addresses import is_this_machine, key_for, makers_key, parse_address, quoted
from yaad.providers.language.chat import Chat, Messages, Unusable, too_slow
from yaad.providers.language.dialects import DIALECTS, Request

_NO_KEY = "no-key-is-set"  # given none, an SDK would send the one in its own variable
_ABOUT_THE_REQUEST = (400, 413, 422, 500)


def connect(name: str, settings: Settings, secrets: Secrets) -> Chat:
    """`name` is `provider:model`."""
    provider, _, model = name.partition(":")
    usual, exchange = DIALECTS[provider]
    setting, key_name = f"llm.{provider}_url", f"YAAD_{provider.upper()}_API_KEY"
    url = parse_address(getattr(settings, f"llm_{provider}_url") or usual)
    if url is None or url.query:
        raise ProviderError(
            f"{setting} is not an http(s) address, or has a password or a query in it. "
            f"Give one like {usual}, and any key to `yaad secret set {key_name}`."
        )
    key = key_for(url, key_name, secrets)
    if not key and makers_key(url):
        raise ProviderError(f"{name} needs a key. Run `yaad secret set {makers_key(url)}`.")
    try:
        import_module(provider)
    except ImportError:
        raise ProviderError(
            f'{name} needs the package {provider}. Run `pip install "yaad-memory[llm]"`.'
        ) from None
    timeout, where = settings.llm_timeout, f"{name} at {url.netloc}"

    def explain(error: Exception) -> ProviderError:
        status = getattr(error, "status_code", None)
        said = quoted(getattr(error, "body", None) or getattr(error, "error", None), key)
        # By name, since the SDKs are built on two different HTTP libraries.
        kinds = {kind.__name__ for kind in type(error).__mro__}
        if kinds & {"APITimeoutError", "TimeoutException"}:
            return too_slow(name, timeout)
        if kinds & {"APIConnectionError", "TransportError", "ConnectionError"}:
            return ProviderError(f"Cannot reach {where}. Start it, or check {setting}.")
        if not isinstance(status, int) or status < 300:
            if said:
                return Unusable(f"{where} broke off{said}. Try again later.")
            return Unusable(f"{where} does not speak as {provider} does. Check {setting}.")
        if status < 400:
            return ProviderError(
                f"{where} redirects, which yaad does not follow. Put the new address in {setting}."
            )
        if status in (401, 403):  # these replies often quote part of the key
            return ProviderError(
                f"{where} {'refused the' if key else 'wants a'} key (HTTP {status}). "
                f"Run `yaad secret set {makers_key(url) or key_name}`."
            )
        is_busy = status == 429 or status >= 500
        remedy = "Try again later." if is_busy else f"Check the model's name and {setting}."
        kind = Unusable if status in _ABOUT_THE_REQUEST else ProviderError
        return kind(f"{where} answered HTTP {status}{said}. {remedy}")

    def chat(messages: Messages) -> Generator[str, None, None]:
        proxies = not is_this_machine(url)
        reply = exchange(Request(url.geturl(), model, messages, timeout, proxies, key or _NO_KEY))
        try:
            while isinstance(piece := next(reply), str):
                yield piece
        except StopIteration as end:
            if end.value:
                return
        except Exception as error:  # not chained, because an SDK's error holds the request
            raise explain(error) from None
        finally:
            reply.close()
        raise Unusable(f"{where} did not give a whole reply. Try again, or check {setting}.")

    return chat
