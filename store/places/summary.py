"""Builds each place's row from its evidence and its reviewers' decisions."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from pipelines.matching.listing import Listing
from store.days import taiwan_day
from store.places.confidence import place_confidence, usefulness, weigh
from store.places.description import (
    ATTRIBUTES,
    NO_POSITION,
    at_present_address,
    describe,
    name_and_address,
)
from store.places.entries import address_from
from store.places.evidence import Evidence, Loaded, strongest_first
from store.places.grouping import Group, Grouping
from store.places.identity import PlaceRow
from store.places.naming import other_names
from store.places.neighbourhood import Neighbourhood
from store.places.timeline import Timeline, event_day, period, read_timeline

#: What a place's row loses when its last mention goes.
NO_EVIDENCE: PlaceRow = {
    **dict.fromkeys(("source_url", "excerpt", "fetched_at", "model_version", "found_url")),
    **dict.fromkeys(
        ("event_sentence", "event_cause", "event_url", "last_published", "due_on", "visit_times")
    ),
    **dict.fromkeys(("mention_count", "site_count", "visit_posts", "usefulness"), 0),
}
#: An event dated after an edit of these overrules it: the edit was right until then.
_OVERTAKEN_BY_EVENTS = {
    "moved": {"status", "address_parts", "address_text", *NO_POSITION},
    "closed": {"status"},
    "opened": {"status"},
}


def blank_row(listing: Listing) -> PlaceRow:
    """The row of a place of which nothing is known but this."""
    return {
        **NO_EVIDENCE,
        **NO_POSITION,
        **dict.fromkeys((*ATTRIBUTES, "found_site")),
        **_timeline_columns(Timeline()),
        **name_and_address(listing.name, listing.address),
        **{"aliases": [], "former_addresses": [], "address_text": str(listing.address), "confidence": 0.0},
    }


class Summariser:
    def __init__(
        self,
        neighbourhood: Neighbourhood,
        grouping: Grouping,
        loaded: Loaded,
        threshold: float,
        today: date,
    ) -> None:
        self._entries, self._threshold, self._today = neighbourhood.entries, threshold, today
        self._counts = loaded.counts
        self._evidence_of = {
            group: strongest_first(
                one for entry in group.entries for one in loaded.evidence.get(entry.id, ())
            )
            for group in grouping.groups
        }
        # A crowded door has no block of its own: the shops in a mall are not rivals.
        self._at_door: defaultdict[int, dict[Group, None]] = defaultdict(dict)
        for block, members in neighbourhood.blocks.items():
            if block.kind == "door" and len(members) > 1:
                self._at_door[block.key] = dict.fromkeys(grouping.group_of[member.id] for member in members)

    def summarise(self, group: Group, stored: PlaceRow | None) -> PlaceRow:
        evidence, verdict = self._evidence_of[group], _verdict(group)
        if evidence:
            row = self._from_evidence(group, evidence)
            state = "verified" if row["confidence"] >= self._threshold else "doubtful"
            row["confidence"] = round(row["confidence"], 3)
        else:
            row, state = self._without_evidence(group, stored), "removed"
        row |= {"state": state, "verdict": verdict, "merged_into": None}
        if verdict:
            is_right = verdict == "accept"
            row |= {
                "state": "verified" if is_right else "rejected",
                "confidence": float(is_right),
                "usefulness": 0,
            }
        for decision, _ in group.decisions:
            if decision.fields:
                _apply_edit(row, decision.fields, taiwan_day(decision.decided_at), evidence)
        return row

    def _from_evidence(self, group: Group, evidence: list[Evidence]) -> PlaceRow:
        trusted, moves_on = self._without_coming_move(_trusted(evidence, self._threshold))
        here = at_present_address(trusted, self._entries)
        timeline = read_timeline(trusted, here, self._today)
        timeline = timeline._replace(due_on=timeline.due_on or moves_on)
        confidence = place_confidence(evidence[0].confidence, weigh(evidence, self._rivals(group)))
        found = min(evidence, key=lambda mention: mention.fetched_at)
        return {
            **describe(trusted, here, self._entries),
            **_timeline_columns(timeline),
            "mention_count": sum(self._counts.get(entry.id, 0) for entry in group.entries),
            "site_count": len({mention.site for mention in evidence}),
            "confidence": confidence,
            "usefulness": usefulness(confidence, self._threshold, has_news=timeline.basis is not None),
            "found_url": found.url,
            "found_site": found.site,
        }

    def _without_coming_move(self, evidence: list[Evidence]) -> tuple[list[Evidence], date | None]:
        """A shop that has announced a move stays where it is until the day, which is returned too."""
        coming = {
            self._entries[one.listing_id].door_key: day
            for one in reversed(evidence)
            if one.event == "moved" and one.event_planned and (day := event_day(one)) and day > self._today
        }
        present = [one for one in evidence if self._entries[one.listing_id].door_key not in coming]
        return (present, min(coming.values())) if coming and present else (evidence, None)

    def _without_evidence(self, group: Group, stored: PlaceRow | None) -> PlaceRow:
        """Only a decision is left. The place keeps what the reviewer saw."""
        if stored:
            return stored | NO_EVIDENCE
        return blank_row(min(group.entries, key=lambda entry: entry.id).listing)

    def _rivals(self, group: Group) -> Iterator[list[Evidence]]:
        strongest = self._entries[self._evidence_of[group][0].listing_id]
        address = strongest.listing.address
        for other in self._at_door.get(strongest.door_key, ()):
            if other is not group and _verdict(other) != "reject":
                yield [
                    mention
                    for mention in self._evidence_of[other]
                    if address.may_be_same_door(theirs := self._entries[mention.listing_id].listing.address)
                    and (address.floor or "1", address.unit) == (theirs.floor or "1", theirs.unit)
                ]


def _trusted(evidence: list[Evidence], threshold: float) -> list[Evidence]:
    """A weak mention does not describe a place that has sure ones, and only a sure one moves its pin."""
    sure = min(threshold, evidence[0].confidence)
    return [one for one in evidence if one.confidence >= (sure if one.event == "moved" else sure / 2)]


def _verdict(group: Group) -> str | None:
    return next((row.kind for row, _ in reversed(group.decisions) if row.kind in ("accept", "reject")), None)


def _timeline_columns(timeline: Timeline) -> PlaceRow:
    basis = timeline.basis
    return {
        "status": timeline.status,
        "opened_on": timeline.opened_on,
        "opened_about": timeline.opened_about,
        "due_on": timeline.due_on,
        "event": basis and basis.event,
        "event_date": basis and basis.event_date,
        "event_sentence": basis and basis.event_sentence,
        "event_cause": basis and basis.event_cause,
        "event_url": basis and basis.url,
    }


def _apply_edit(row: PlaceRow, fields: dict[str, Any], edited_on: date, evidence: list[Evidence]) -> None:
    later_events = {
        one.event
        for one in evidence
        if one.event == row["event"] and (event_day(one) or date.min) > edited_on
    }
    overtaken = {name for event in later_events if event for name in _OVERTAKEN_BY_EVENTS[event]}
    fields = {name: fields[name] for name in fields.keys() - overtaken}
    spellings = [row["name"], *row["aliases"]]
    if "status" in fields and fields["status"] != row["status"]:
        row |= {name: None for name in row if name.startswith("event")} | {"due_on": None}
    if "opened_on" in fields:
        row["opened_about"] = fields["opened_on"] and period(fields["opened_on"])[0]
    row |= fields
    row |= name_and_address(row["name"], address_from(row["address_parts"]))
    row["aliases"] = other_names(row["name"], spellings)
