"""Which person a face or a voice belongs to."""

_MOST_OWNERS = 1024


class Owners:
    """Maps ids of faces, or of voices, to ids of people. Each person has one at most."""

    def __init__(self) -> None:
        self.person_of: dict[str, str] = {}
        self._owned: dict[str, str] = {}

    def assign(self, person: str, feature: str) -> None:
        """Give a person their one face or voice; an empty id takes it away."""
        old = self._owned.pop(person, '')
        if self.person_of.get(old) == person:
            del self.person_of[old]
        if feature:
            self._owned[person], self.person_of[feature] = feature, person
        if len(self._owned) > _MOST_OWNERS:
            self.assign(next(iter(self._owned)), '')
