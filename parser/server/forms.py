"""The parameters of a query string and a form, which must be in UTF-8."""

from email import message_from_bytes
from email.utils import collapse_rfc2231_value
from urllib.parse import parse_qsl

from parser.errors import InputError


def read_parameters(query: bytes, content_type: str, body: bytes) -> dict[str, str]:
    """A file in a multipart form counts as its text. The form wins over the query string."""
    kind = content_type.partition(";")[0].strip().lower()
    try:
        if not body:
            return _url_encoded(query)
        if kind == "application/x-www-form-urlencoded":
            return _url_encoded(query) | _url_encoded(body)
        if kind == "multipart/form-data":
            return _url_encoded(query) | _multipart(content_type, body)
    except UnicodeError:
        raise InputError("a parameter is not in UTF-8") from None
    except RecursionError:
        raise InputError("the form's parts are nested") from None
    raise InputError("send the parameters as a form: URL-encoded or multipart/form-data")


def _url_encoded(data: bytes) -> dict[str, str]:
    return dict(parse_qsl(data.decode(), keep_blank_values=True, errors="strict"))


def _multipart(content_type: str, body: bytes) -> dict[str, str]:
    form = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    if form.defects:
        raise InputError("the multipart form is damaged or cut short")
    parameters = {}
    for part in form.walk():
        name = part.get_param("name", header="Content-Disposition")
        if name and isinstance(value := part.get_payload(decode=True), bytes):
            parameters[collapse_rfc2231_value(name)] = value.decode()
    return parameters
