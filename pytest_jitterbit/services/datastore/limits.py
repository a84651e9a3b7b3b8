"""What each subscription tier allows."""

from typing import NamedTuple


class Limits(NamedTuple):
    """`storages` is for the whole organization; `items` and `custom_fields` are for each storage."""

    storages: int
    items: int
    custom_fields: int = 20
    item_bytes: int = 25_000


TIERS = {
    "beta": Limits(storages=15, items=100_000),
    "basic": Limits(storages=1, items=1_000),
    "premium": Limits(storages=10, items=100_000),
}
