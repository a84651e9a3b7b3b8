"""Random tables, and random standard SQL about them. A share of it is wrong on purpose."""

from random import Random

SCHEMA = """
CREATE TABLE bins (id INTEGER PRIMARY KEY, code CHAR(3) UNIQUE, label VARCHAR(6), weight {floating});
CREATE TABLE stock (
    id INTEGER NOT NULL, bin INTEGER REFERENCES bins (id) {action}, sku VARCHAR(4) NOT NULL,
    boxes SMALLINT DEFAULT 1 CHECK (boxes >= -5), price DECIMAL(5, 2), due DATE, seen TIMESTAMP,
    PRIMARY KEY (id)
)
"""
COLUMNS = {
    "bins": {"id": "whole", "code": "text", "label": "text", "weight": "amount"},
    "stock": {
        "id": "whole",
        "bin": "whole",
        "sku": "text",
        "boxes": "whole",
        "price": "amount",
        "due": "date",
        "seen": "moment",
    },
}
USUAL = {
    "whole": ["0", "1", "2", "3", "4", "5", "6", "8", "-2"],
    "amount": ["0.5", "10.00", "2.25", "9.99", "-1.5", "100", "0.1", "8"],
    "text": ["'a'", "'b'", "'ab'", "'abc'", "'c'", "'ba'", "'10'", "'9'"],
    "date": ["DATE '2024-02-29'", "'2025-03-04'", "DATE '2025-12-31'"],
    "moment": ["TIMESTAMP '2025-03-04 00:00:00'", "'2025-03-04 10:30:00'", "'2024-01-01 23:59:59.5'"],
}
ODD = {
    "whole": ["2147483647", "32767", "-9", "'7'", "' 7 '", "'many'", "2.5", "'2.5'", "''", "9999999999"],
    "amount": ["999.995", "1000", "1.005", "'3.14'", "'1,5'", "'x'", "0.000001", "-0.001"],
    "text": ["''", "'A'", "'a '", "'a-b'", "'toolong'", "'abc   '", "'é'", "'a%'", "'it''s'", "7", "1.50"],
    "date": ["'2025-02-30'", "'03/04/2025'", "'2025-03-04 10:00:00'", "'soon'", "20250304"],
    "moment": ["'2025-03-04'", "'2025-13-01 00:00:00'", "'2025-03-04 24:00:00'", "DATE '2025-03-04'"],
}
# Each {kind} is filled with an expression of that kind.
FORMS = {
    "whole": [
        *(
            "({whole} + {whole})",
            "{whole} - {whole}",
            "{whole} * {whole}",
            "({whole} / {whole})",
            "-({whole})",
        ),
        *("MOD({whole}, {whole})", "ABS({whole})", "CHAR_LENGTH({text})", "CAST({amount} AS INTEGER)"),
        "CAST({text} AS INTEGER)",
    ],
    "amount": [
        *("({amount} + {whole})", "{amount} * {amount}", "({amount} / {whole})", "{amount} - {amount}"),
        *("ROUND({amount} / 3, 2)", "ROUND({amount}, 1)", "ROUND({whole}, -1)", "FLOOR({amount})"),
        *("CEILING({whole})", "CAST({amount} AS DECIMAL(4, 1))", "EXTRACT(MONTH FROM {date})", "{whole}"),
        *("ABS({amount})", "MOD({amount}, 2)"),
    ],
    "text": [
        *("({text} || {text})", "({text} || {whole})", "UPPER({text})", "LOWER({text})", "TRIM({text})"),
        *("SUBSTRING({text} FROM {whole} FOR {whole})", "REPLACE({text}, {text}, {text})"),
        *("CAST({amount} AS VARCHAR(8))", "CAST({text} AS CHAR(3))", "CONCAT({text}, {text})"),
    ],
    "date": ["CAST({moment} AS DATE)", "CAST({text} AS DATE)"],
    "moment": ["CAST({date} AS TIMESTAMP)", "{date}"],
}
SHARED_FORMS = [
    *("COALESCE({same}, {same})", "NULLIF({same}, {same})", "CASE WHEN {test} THEN {same} ELSE {same} END"),
    "CASE {whole} WHEN 1 THEN {same} WHEN 2 THEN {same} END",
]
TESTS = [
    *(f"{{same}} {operator} {{same}}" for operator in ("=", "=", "<>", "<", "<=", ">", ">=")),
    *(
        "{same} IS NULL",
        "{same} IS NOT NULL",
        "{same} BETWEEN {same} AND {same}",
        "{same} IN ({same}, {same})",
    ),
    *("{same} NOT IN ({same}, {same})", "{text} LIKE 'a%'", "{text} NOT LIKE '_b%'", "{text} LIKE {text}"),
    "{text} LIKE '%!%' ESCAPE '!'",
]
CONNECTIVES = ["({test} AND {test})", "({test} OR {test})", "NOT ({test})", "{test} AND {test} OR {test}"]


class RandomSql(Random):
    def schema(self):
        action = self.choice(["", "", "ON DELETE CASCADE", "ON DELETE SET NULL"])
        return SCHEMA.format(
            action=action, floating=self.choice(["REAL", "DOUBLE PRECISION", "DECIMAL(6, 1)"])
        )

    def statements(self, count):
        """Each with whether the order of its rows is settled."""
        for number in range(1, 5):
            yield self.insert("bins", number), False
        for number in range(1, 8):
            yield self.insert("stock", number), False
        for _ in range(count):
            yield self.query() if self.random() < 0.7 else (self.change(), False)

    def literal(self, kind):
        chance = self.random()
        return "NULL" if chance < 0.06 else self.choice((ODD if chance < 0.12 else USUAL)[kind])

    def expression(self, kind, columns, depth=2):
        if self.random() < 0.01:
            kind = self.choice(list(USUAL))
        if depth and self.random() < 0.4:
            if self.random() < 0.06:
                inner = self.columns("stock", f"v{depth}")
                value = self.expression(kind, inner, 0)
                return f"(SELECT MAX({value}) FROM stock v{depth} WHERE {self.test(columns | inner, 0)})"
            return self.filled(self.choice(FORMS[kind] + SHARED_FORMS), kind, columns, depth - 1)
        names = [name for name, its_kind in columns.items() if its_kind == kind]
        return self.choice(names) if names and self.random() < 0.65 else self.literal(kind)

    def test(self, columns, depth=2):
        kind, chance = self.choice(["whole", "whole", *USUAL]), self.random()
        if depth and chance < 0.12:
            table, alias = self.choice(list(COLUMNS)), f"t{depth}"
            inner = self.columns(table, alias)
            query = f"SELECT {self.expression(kind, inner, 0)} FROM {table} {alias}"
            start = self.choice(["EXISTS", "NOT EXISTS", "{} IN", "{} NOT IN"])
            start = start.format(self.expression(kind, columns, 0))
            return f"{start} ({query} WHERE {self.test(columns | inner, 0)})"
        form = self.choice(CONNECTIVES if depth and chance < 0.4 else TESTS)
        return self.filled(form, kind, columns, max(depth - 1, 0))

    def filled(self, form, kind, columns, depth):
        first, *rest = form.split("{")
        for hole, after in (each.split("}") for each in rest):
            if hole == "test":
                first += self.test(columns, depth) + after
            else:
                first += self.expression(kind if hole == "same" else hole, columns, depth) + after
        return first

    def columns(self, table, alias):
        return {f"{alias}.{name}": kind for name, kind in COLUMNS[table].items()}

    def source(self):
        stock, bins = self.columns("stock", "s"), self.columns("bins", "b")
        if (chance := self.random()) < 0.55:
            return self.choice([("stock s", stock), ("bins b", bins), ("(SELECT * FROM stock) s", stock)])
        if chance < 0.62:
            return "stock s, bins b", stock | bins
        join = self.choice(["", "LEFT", "RIGHT", "FULL"])
        on = self.choice(
            ["s.bin = b.id", "b.id = s.bin", "s.sku = b.code", "b.label = s.sku", "s.price = b.weight"]
        )
        more = f" AND {self.test(stock | bins, 0)}" if self.random() < 0.3 else ""
        return f"stock s {join} JOIN bins b ON {on}{more}", stock | bins

    def where(self, columns):
        return f" WHERE {self.test(columns)}" if self.random() < 0.7 else ""

    def select(self, kinds):
        source, columns = self.source()
        distinct = "DISTINCT " if self.random() < 0.2 else ""
        items = ", ".join(self.expression(kind, columns) for kind in kinds)
        return f"SELECT {distinct}{items} FROM {source}{self.where(columns)}"

    def summary(self):
        source, columns = self.source()
        groups = self.sample(list(columns), self.randrange(3))
        number = self.expression(self.choice(["whole", "amount"]), columns, 1)
        value = self.expression(self.choice(list(USUAL)), columns, 1)
        forms = ["COUNT(*)", f"COUNT(DISTINCT {value})", f"COUNT({value})", f"MIN({value})", f"MAX({value})"]
        forms += [f"SUM({number})", f"AVG({number})", f"ROUND(AVG({number}), 2)", f"SUM(DISTINCT {number})"]
        items = [*groups, *self.sample(forms, 2), *([value] if self.random() < 0.05 else [])]
        sql = f"SELECT {', '.join(items)} FROM {source}{self.where(columns)}"
        sql += f" GROUP BY {', '.join(groups)}" if groups else ""
        return sql + (" HAVING COUNT(*) > 1" if self.random() < 0.3 else ""), len(items)

    def query(self):
        kinds = self.choices(list(USUAL), k=self.randint(1, 3))
        sql, width = self.summary() if self.random() < 0.3 else (self.select(kinds), len(kinds))
        if "COUNT" not in sql and width == len(kinds) and self.random() < 0.15:
            sql += f" {self.choice(['UNION', 'UNION ALL', 'EXCEPT', 'INTERSECT'])} {self.select(kinds)}"
        if self.random() < 0.6:
            return sql, False
        ways = ["", " DESC", " NULLS FIRST", " DESC NULLS LAST"]
        keys = ", ".join(f"{number}{self.choice(ways)}" for number in self.sample(range(1, width + 1), width))
        limit = self.choice(["", "", " FETCH FIRST 2 ROWS ONLY", " OFFSET 1 ROWS FETCH NEXT 3 ROWS ONLY"])
        return f"{sql} ORDER BY {keys}{limit}", True

    def insert(self, table, number):
        cells = {name: self.literal(kind) for name, kind in COLUMNS[table].items() if self.random() < 0.95}
        cells["id"] = str(number)
        if "bin" in cells and self.random() < 0.8:
            cells["bin"] = str(self.randint(1, 4))
        return f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({', '.join(cells.values())})"

    def change(self):
        table, chance = self.choice(["stock", "stock", "bins"]), self.random()
        columns = self.columns(table, table)
        if chance < 0.35:
            return self.insert(table, self.randint(1, 14))
        if chance < 0.42:
            source = self.columns("stock", "s")
            values = f"s.id + {self.randint(1, 20)}, {self.expression('text', source)}"
            return f"INSERT INTO stock (id, sku) SELECT {values} FROM stock s WHERE {self.test(source)}"
        if chance < 0.52:
            return f"DELETE FROM {table} WHERE id = {self.randint(1, 7)} AND {self.test(columns)}"
        chosen = self.sample(list(COLUMNS[table].items()), self.randint(1, 2))
        assignments = ", ".join(f"{name} = {self.expression(kind, columns)}" for name, kind in chosen)
        return f"UPDATE {table} SET {assignments}{self.where(columns)}"
