"""The base of each variant's house rules. It imports nothing from the engine, because records import it."""

from msgspec import Struct


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True, tag_field="variant"):
    @property
    def variant(self) -> str:
        return str(self.__struct_config__.tag)
