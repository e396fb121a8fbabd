import numpy as np
import pytest

from pipelines.activities.extended_crf import ExtendedCrf, SlotCounts, Thresholds, fillers_of, tags_of
from pipelines.activities.records import Chunk, Filler
from pipelines.activities.tagger import Tagger, hash_names
from pipelines.learning.chain import Chain

AGENT, ACTIVITY, TIME, OBJECT = range(4)
SENTENCES = [["agent", "activity", "time"]] * 6 + [["time", "agent", "activity", "object", "time"]] * 2
COUNTS = SlotCounts.count(SENTENCES)
CHUNKS = [Chunk(start, start + 2, "NP", ["ab"], ["NN"], False) for start in range(0, 10, 2)]


def test_the_three_kinds_of_edge_take_their_weights_from_counts():
    def weight(first, second, repeats=1, **thresholds):
        return COUNTS.edge_weight(first, second, repeats, Thresholds(**thresholds))

    assert weight(TIME, TIME, 2) == pytest.approx(2 / 8)
    assert weight(AGENT, AGENT, 2) == pytest.approx((8 / 28) ** 2)
    assert weight(AGENT, OBJECT) is None
    assert weight(AGENT, OBJECT, beta=0.2) == pytest.approx((2 / 8 + 1) / 2)
    assert weight(AGENT, TIME) == 1
    assert weight(AGENT, TIME, delta=0.7) == pytest.approx((1 + 6 / 8) / 2)
    assert weight(ACTIVITY, AGENT) == pytest.approx((1 + 0) / 2)


def test_an_equal_value_edge_removes_a_second_agent_that_the_chain_keeps():
    tags, weights = ["O", "agent", "activity"], np.zeros((64, 3), np.float32)
    weights[hash_names(["clear", "likely", "verb", "none"], 64)] = [
        [0, 9, 0],
        [0, 2.4, -9],
        [0, 0, 9],
        [9, 0, 0],
    ]
    crf = ExtendedCrf(Tagger(Chain(weights, np.zeros((3, 3), np.float32)), tags), COUNTS)
    rows = [["clear"], ["none"], ["verb"], ["none"], ["likely"]]

    def slots(thresholds):
        return [filler.slot for filler in crf.fill(CHUNKS, rows, thresholds)]

    assert slots(None) == slots(Thresholds(alpha=0.99)) == ["agent", "activity", "agent"]
    assert slots(Thresholds()) == ["agent", "activity"]


def test_slots_survive_the_trip_through_tags():
    fillers = [Filler("agent", (0, 2)), Filler("object", (4, 10))]
    tags = tags_of(CHUNKS, fillers)

    assert tags == ["agent", "O", "object-B", "object-M", "object-E"]
    assert fillers_of(CHUNKS, tags) == fillers
