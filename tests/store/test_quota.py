from datetime import UTC, datetime, timedelta

from store import quota
from store.quota import ARRIVAL, Allowance, Denial

DELAY = timedelta(seconds=5)
ALLOWANCE = Allowance("https://search.test", "default", 2, DELAY)
#: A minute before midnight in Taiwan.
LATE = datetime(2027, 1, 1, 15, 59, tzinfo=UTC)


def test_the_quota_returns_at_midnight_in_taiwan(store):
    with store.write() as connection:
        for _ in range(2):
            quota.spend_quota(connection, ALLOWANCE, LATE)
        assert quota.check_quota(connection, ALLOWANCE, LATE + timedelta(seconds=59)).until is None
        assert quota.check_quota(connection, ALLOWANCE, LATE + timedelta(seconds=60)) is None
        assert quota.quota_states(connection, LATE + timedelta(seconds=60))[0].left == 2


def test_the_delay_runs_from_the_answer_or_from_the_latest_arrival_if_its_sender_died(store):
    answered = LATE + timedelta(seconds=1)
    with store.write() as connection:
        quota.spend_quota(connection, ALLOWANCE, LATE)
        assert quota.check_quota(connection, ALLOWANCE, answered) == Denial(LATE + ARRIVAL + DELAY)
        quota.mark_answered(connection, ALLOWANCE, LATE, answered)
        assert quota.check_quota(connection, ALLOWANCE, answered) == Denial(answered + DELAY)


def test_a_slow_answer_does_not_cut_short_the_search_reserved_after_it(store):
    allowance, later = ALLOWANCE._replace(daily_limit=9), LATE + timedelta(seconds=20)
    with store.write() as connection:
        quota.spend_quota(connection, allowance, LATE)
        quota.spend_quota(connection, allowance, later)
        quota.mark_answered(connection, allowance, LATE, later)
        assert quota.check_quota(connection, allowance, later) == Denial(later + ARRIVAL + DELAY)
