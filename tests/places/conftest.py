from tests.support.evidence import quick_table, table

__all__ = ["quick_table", "table"]
