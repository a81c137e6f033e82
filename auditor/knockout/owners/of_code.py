"""Whose code is it? Links are tried from the surest to the loosest, and each takes only what is still unclaimed."""

from collections.abc import Callable, Iterable, Sequence

from auditor.knockout.model import Change, Unit
from auditor.knockout.owners.party import Party
from auditor.knockout.wording.naming import is_named, names_class_of, own_name, shares_a_word, spells_out, stems

_NO_CODE = ("tests", "docs", "check", "manual")


class CodeOwners:
    """Fills in each party's `own` and `shared`. `loose` is what is nobody's, with those who might have written it."""

    def __init__(self, parties: Sequence[Party], change: Change) -> None:
        self._parties = [party for party in parties if party.ask.kind not in _NO_CODE]
        self._claimants = [party for party in self._parties if party.claim]
        self._change = change
        self._holders: dict[Unit, list[Party]] = {unit: [] for unit in change.units}
        self._words_of_units = {word for unit in change.units for word in stems(unit.definition.name)}
        self._names_a_function = {party for party in self._parties if self._functions_named_by(party)}
        self.loose: dict[Unit, list[Party]] = {}

        self._by_log()
        self._link(self._names_it, crosses_steps=True)
        self._link(self._names_its_class)
        self._helpers()
        self._link(lambda party, unit: self._names_its_file(party, unit, party.files))
        self._link(self._names_its_new_class)
        self._helpers()
        self._link(lambda party, unit: self._names_its_file(party, unit, party.folders))
        self._by_step()
        self._what_is_left()
        self._by_pointer(parties)

    def _functions_named_by(self, party: Party) -> list[Unit]:
        return [unit for unit in self._change.units if unit.is_function and self._names_it(party, unit)]

    def _names_it(self, party: Party, unit: Unit) -> bool:
        """Many classes may have a `run`. Where the task's own files have one, that is the one it means."""
        if not is_named(unit.definition, party.ask):
            return False
        outlines = [self._change.outlines[path] for path in party.files if path in self._change.outlines]
        names_there = {own_name(definition) for outline in outlines for definition in outline.definitions}
        return unit.path in party.files or own_name(unit.definition) not in names_there

    def _names_its_class(self, party: Party, unit: Unit) -> bool:
        return party not in self._names_a_function and names_class_of(unit.definition, party.ask)

    def _names_its_new_class(self, party: Party, unit: Unit) -> bool:
        return unit.old is None and names_class_of(unit.definition, party.ask)

    def _names_its_file(self, party: Party, unit: Unit, paths: Sequence[str]) -> bool:
        if party.absent_routes:  # what changed in that file is something else
            return False
        names_code = any(found.is_function for found in party.own) and not party.has_logged_links
        return party not in self._names_a_function and not names_code and unit.path in paths

    def _is_in_step(self, party: Party, unit: Unit) -> bool:
        """Whether the unit was written while this task was being worked on."""
        if party.has_logged_links:
            return unit.key in party.logged
        is_as_closed = any(other.logged.get(unit.key) == unit.digest for other in self._claimants)
        return party.step in unit.steps and not is_as_closed

    def _is_another_steps(self, party: Party, unit: Unit) -> bool:
        if self._is_in_step(party, unit):
            return False
        for other in self._claimants:
            if other is party or not other.writes_code or not self._is_in_step(other, unit):
                continue
            # A task that says where its work is has no claim to what was committed with it elsewhere.
            is_elsewhere = (other.files or other in self._names_a_function) and unit.path not in other.files
            if other.has_logged_links or not is_elsewhere:
                return True
        return False

    def _is_free_for(self, party: Party, unit: Unit) -> bool:
        """A later step may change a function that an earlier one owns, and then it is the work of both."""
        holders = self._holders[unit]
        if not holders:
            return True
        is_same_step = any(other.step == party.step and not other.has_logged_links for other in holders)
        return not is_same_step and party not in holders and self._is_in_step(party, unit)

    def _give(self, unit: Unit, takers: Sequence[Party]) -> None:
        """Tasks of one step share a unit. Tasks of different steps each own what their step did to it."""
        takers = [party for party in takers if party.writes_code] or takers
        self._holders[unit] += takers
        for party in takers:
            peers = [other for other in takers if other.step == party.step]
            (party.own if len(peers) == 1 else party.shared).append(unit)

    def _by_log(self) -> None:
        for unit in self._change.units:
            owners = [party for party in self._claimants if unit.key in party.links.get("own", {})]
            sharers = [party for party in self._claimants if unit.key in party.links.get("shared", {})]
            for party in owners:
                # Two closures never own the same text, unless one of them pointed at it or the log is forged.
                twins = [other for other in owners if other.logged[unit.key] == party.logged[unit.key]]
                is_alone = len(twins) == 1 or self._is_helper(unit, party) or any(map(_has_pointed, twins))
                (party.own if is_alone else party.shared).append(unit)
            for party in sharers:
                party.shared.append(unit)
            self._holders[unit] += [*owners, *sharers]

    def _is_helper(self, unit: Unit, party: Party) -> bool:
        callers = (other for other in self._change.units if other is not unit and other.key in party.logged)
        return any(own_name(unit.definition) in caller.definition.mentions for caller in callers)

    def _link(self, is_linked: Callable[[Party, Unit], bool], crosses_steps: bool = False) -> None:
        gifts = []
        for unit in self._change.units:
            linked = [party for party in self._parties if is_linked(party, unit) and self._is_free_for(party, unit)]
            if not crosses_steps:
                linked = [party for party in linked if not self._is_another_steps(party, unit)]
                linked = [party for party in linked if not self._is_named_by_an_open_task(party, unit)]
            claimants = [party for party in linked if party.claim]
            in_step = [party for party in claimants if self._is_in_step(party, unit)]
            gifts.append((unit, in_step or claimants or linked))
        for unit, takers in gifts:
            self._give(unit, takers)

    def _may_be_wanted(self, unit: Unit, callers: Sequence[Party], is_callers_file: bool) -> bool:
        """Whether a task that has no code yet speaks of this function, so that it is no mere helper."""
        for party in self._parties:
            if party in callers or party.has_code or not party.writes_code:
                continue
            if spells_out(party.task.title, unit.definition):
                return True
            is_private = own_name(unit.definition).startswith("_")
            names_its_file = unit.path in party.files and not is_private
            if names_its_file and (not is_callers_file or shares_a_word(party.task.title, unit.definition)):
                return True
        return False

    def _helpers(self) -> None:
        while True:
            gifts = []
            needs = {party: _Needs(party.own) for party in self._parties if party.own}
            for unit in self._unclaimed():
                callers = [party for party in needs if needs[party].include(unit)]
                callers = [party for party in callers if not self._is_another_steps(party, unit)]
                is_callers_file = any(unit.path in needs[party].paths for party in callers)
                if callers and not self._may_be_wanted(unit, callers, is_callers_file):
                    gifts.append((unit, callers))
            if not gifts:
                return
            for unit, callers in gifts:
                self._holders[unit] += callers
                for party in callers:
                    party.own.append(unit)

    def _unclaimed(self) -> list[Unit]:
        return [unit for unit in self._change.units if not self._holders[unit]]

    def _is_named_by_an_open_task(self, party: Party, unit: Unit) -> bool:
        """Then it is not this task's, unless this task has nothing else to go by: it may be the one that came first."""
        has_other_code = party.has_code or party.ask.new_routes or party in self._names_a_function
        if not has_other_code or self._names_it(party, unit) or unit.key in party.logged:
            return False
        return any(rival.claim is None and rival.writes_code and self._names_it(rival, unit) for rival in self._parties)

    def _is_for_an_open_task(self, party: Party, unit: Unit) -> bool:
        """Work is often all done first, and its tasks then closed one by one. The first must not take it all."""
        rivals = [other for other in self._parties if other.claim is None and other.writes_code]
        if self._is_named_by_an_open_task(party, unit):
            return True  # even though two methods have their class's name in common
        if not rivals or shares_a_word(party.task.title, unit.definition):
            return False
        is_in_own_file = unit.path in party.files or any(held.path == unit.path for held in party.own)
        may_be_a_rivals = any(not rival.has_code or rival in self._holders[unit] for rival in rivals)
        if party.own and not is_in_own_file and may_be_a_rivals:
            return True
        if any(spells_out(rival.task.title, unit.definition) for rival in rivals):
            return True
        has_likelier_code = not stems(party.task.title).isdisjoint(self._words_of_units)
        return has_likelier_code and any(shares_a_word(rival.task.title, unit.definition) for rival in rivals)

    def _is_clearing_up(self, party: Party, unit: Unit) -> bool:
        """Whether the unit changed because something that it used was removed or renamed."""
        if party.ask.kind not in ("removal", "move") or unit.old is None:
            return False
        dropped = unit.old.definition.mentions - unit.definition.mentions
        return not dropped.isdisjoint(self._change.gone_names) or not dropped.isdisjoint(party.ask.names)

    def _hand_out(self, units: Iterable[Unit], parties: Sequence[Party]) -> list[Unit]:
        """To the only code task among these, or else to those that have no code yet. Gives what nobody took."""
        coders = [party for party in parties if party.writes_code]
        if not coders and len(parties) == 1:
            coders = list(parties)
        unlinked = [party for party in coders if not party.has_code]
        left = []
        for unit in units:
            takers = coders if len(coders) == 1 else unlinked
            takers = [party for party in takers if self._is_free_for(party, unit)]
            takers = [party for party in takers if not self._is_another_steps(party, unit)]
            takers = [party for party in takers if not self._is_for_an_open_task(party, unit)]
            cleaners = [party for party in parties if self._is_clearing_up(party, unit)]
            if cleaners and not any(shares_a_word(party.task.title, unit.definition) for party in takers):
                takers = cleaners[:1]
            elif len(coders) > 1:
                self._share(unit, takers)
                takers = []
            self._give(unit, takers)
            if not self._holders[unit]:
                left.append(unit)
        if len(unlinked) > 1:
            self._drop_riders(unlinked)
        return left

    def _share(self, unit: Unit, parties: Sequence[Party]) -> None:
        self._holders[unit] += parties
        for party in parties:
            party.shared.append(unit)

    def _drop_riders(self, group: Sequence[Party]) -> None:
        """A task has no share in code that other tasks spell out in full, and that has no word in common with it."""
        needs = _Needs([unit for party in group for unit in party.shared])
        for party in group:
            words = stems(party.task.title)
            if words and all(self._is_plainly_others(unit, words, group, needs) for unit in party.shared):
                party.shared.clear()

    def _is_plainly_others(self, unit: Unit, words: frozenset[str], group: Sequence[Party], needs: "_Needs") -> bool:
        vocabulary = stems(" ".join([unit.path, unit.definition.name, *unit.definition.mentions]))
        if words & vocabulary:
            return False
        is_helper = needs.include(unit) or not unit.is_function
        return is_helper or any(spells_out(party.task.title, unit.definition) for party in group)

    def _by_step(self) -> None:
        unlogged = [party for party in self._claimants if not party.has_logged_links]
        for step in sorted({party.step for party in unlogged if party.step is not None}):
            parties = [party for party in unlogged if party.step == step]
            self._hand_out([unit for unit in self._change.units if self._is_in_step(parties[0], unit)], parties)

    def _what_is_left(self) -> None:
        coders = [party for party in self._claimants if party.writes_code]
        for unit in self._hand_out(self._unclaimed(), coders):
            suspects = [party for party in coders if not self._is_another_steps(party, unit)]
            if not any(self._is_for_an_open_task(party, unit) for party in suspects):
                self.loose[unit] = suspects

    def _by_pointer(self, parties: Sequence[Party]) -> None:
        for party in parties:
            for pointer in party.links.get("pointed", ()):
                for unit in pointed_units(pointer, self._change):
                    self.loose.pop(unit, None)
                    if unit in party.shared:
                        party.shared.remove(unit)
                    if all(unit.key != held.key for held in party.own):
                        party.own.append(unit)
                        party.pointed.append(unit)


def _has_pointed(party: Party) -> bool:
    return bool(party.links.get("pointed"))


class _Needs:
    """What some units use, so that their helpers can be found."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._names = {name for unit in units for name in unit.definition.mentions - {own_name(unit.definition)}}
        self._new_holders = {(unit.path, unit.definition.name) for unit in units if unit.old is None}
        self.paths = {unit.path for unit in units}

    def include(self, helper: Unit) -> bool:
        """Whether they call the helper, hold it, or use the class whose constructor or field it is."""
        holder, _, last = helper.definition.name.rpartition(".")
        is_implicit = last.startswith("__") or last == "constructor" or not helper.is_function
        if own_name(helper.definition) in self._names or (is_implicit and holder in self._names):
            return True
        return (helper.path, holder) in self._new_holders


def pointed_units(pointer: str, change: Change) -> list[Unit]:
    """What PATH or PATH::NAME means: the changed code there, or else the functions that were there before."""
    path, _, name = pointer.partition("::")

    def is_meant(unit: Unit) -> bool:
        is_in_place = unit.path == path or unit.path.startswith(f"{path}/")
        return is_in_place and (not name or f".{name}." in f".{unit.definition.name}.")

    if changed := list(filter(is_meant, change.units)):
        return changed
    definitions = change.outlines[path].definitions if path in change.outlines else ()
    older = (Unit(path, definition, is_older=True) for definition in definitions if definition.kind == "function")
    return list(filter(is_meant, older))
