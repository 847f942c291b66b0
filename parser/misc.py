"""Read the MISC column, and write our own items into it around the user's."""


def replace_items(misc: str | None, names: tuple[str, ...], items: str | None) -> str | None:
    """`misc` without its items called one of `names`, and with `items` at the end."""
    if misc is None:
        return items
    kept = [item for item in misc.split("|") if item.partition("=")[0] not in names]
    return "|".join([*kept, items] if items else kept) or None


def has_space_after(misc: str | None) -> bool:
    return "SpaceAfter=No" not in (misc or "").split("|")


def has_item(misc: str | None, name: str) -> bool:
    return misc is not None and f"|{name}=" in f"|{misc}"
