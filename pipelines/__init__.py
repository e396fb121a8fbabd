"""Pure mining: functions from typed records to typed records, with no network, database or clock."""
