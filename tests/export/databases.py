"""Each database behind one method: store a table in columns of given types, and run a query."""

import datetime as dt
import os
import shutil
import sqlite3
import tempfile
from functools import cache
from importlib.util import find_spec

import duckdb
import pandas as pd
import psycopg

from tests.conftest import need

TABLE = 'the "rows" `5%`; --'
_BY_KIND = {"f": "double", "i": "bigint", "b": "boolean", "M": "timestamp"}


class Database:
    types = {"double": "DOUBLE PRECISION"}  # noqa: RUF012

    def quoted(self, name):
        return '"' + name.replace('"', '""') + '"'

    def literal(self, value):
        if value is None or value is pd.NA or value is pd.NaT or value != value:
            return "NULL"
        if isinstance(value, str | dt.date):
            return "'" + str(value).replace("'", "''") + "'"
        return f"{value:.17e}".replace("inf", self.infinity) if isinstance(value, float) else str(value)

    infinity = "CAST('Infinity' AS DOUBLE PRECISION)"

    def declared(self, table, types):
        kinds = {name: types.get(name, _BY_KIND.get(dtype.kind, "text")) for name, dtype in table.dtypes.items()}
        return {name: self.types.get(kind, kind) for name, kind in kinds.items()}

    def rows(self, table):
        return ", ".join(f"({', '.join(map(self.literal, row))})" for row in table.astype(object).to_numpy())

    def run(self, query, table, types):
        columns = ", ".join(f"{self.quoted(name)} {kind}" for name, kind in self.declared(table, types).items())
        connection = self.connect()
        try:
            connection.execute(f"CREATE TEMPORARY TABLE {self.quoted(TABLE)} ({columns})")
            connection.execute(f"INSERT INTO {self.quoted(TABLE)} VALUES {self.rows(table)}")
            cursor = connection.execute(query, ())  # With parameters, as pandas passes them.
            return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])
        finally:
            connection.close()


class DuckDB(Database):
    types = Database.types | {"case-blind": "TEXT COLLATE NOCASE"}

    def connect(self):
        return duckdb.connect().execute("SET TimeZone = 'America/New_York'")


class SQLite(Database):
    types, infinity = Database.types | {"case-blind": "TEXT COLLATE NOCASE"}, "9e999"

    def connect(self):
        return sqlite3.connect(":memory:")


class PostgreSQL(Database):
    types = Database.types | {"case-blind": "TEXT COLLATE pg_temp.blind"}

    def __init__(self):
        need("PYC50_POSTGRES" in os.environ, "set PYC50_POSTGRES to a server's connection string")

    def connect(self):
        connection = psycopg.connect(
            os.environ["PYC50_POSTGRES"], options="-c jit=off -c TimeZone=America/New_York -c DateStyle=German"
        )
        connection.execute(
            "CREATE COLLATION pg_temp.blind (provider=icu, locale='und-u-ks-level2', deterministic=false)"
        )
        return connection


class Spark(Database):
    types = {  # noqa: RUF012
        "text": "STRING",
        "timestamp": "TIMESTAMP_NTZ",
        "timestamptz": "TIMESTAMP",
        "case-blind": "STRING COLLATE UTF8_LCASE",
    }

    def __init__(self):
        need(find_spec("pyspark") and shutil.which("java"), "install Java, and pyspark with the `servers` extra")

    def literal(self, value):
        return "NULL" if super().literal(value) == "NULL" else f"CAST(X'{str(value).encode().hex()}' AS STRING)"

    def run(self, query, table, types):
        spark, declared = _spark(), self.declared(table, types)
        columns = ", ".join(f"CAST(col{i} AS {kind})" for i, kind in enumerate(declared.values(), 1))
        stored = spark.sql(f"SELECT {columns} FROM VALUES {self.rows(table)}").toDF(*declared)
        stored = stored.coalesce(1)  # Spark would work out a table of literals at once, and not optimize the query.
        stored.createOrReplaceTempView("`" + TABLE.replace("`", "``") + "`")
        result = spark.sql(query)
        return pd.DataFrame(result.collect(), columns=result.columns)


@cache
def _spark():
    from pyspark.sql import SparkSession

    settings = {
        "spark.ui.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",  # Compiling a query takes seconds.
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "3g",
        "spark.sql.session.timeZone": "America/New_York",  # It must not shift a date.
        "spark.sql.warehouse.dir": tempfile.mkdtemp(),
    }
    return SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()


DATABASES = {"duckdb": DuckDB, "sqlite": SQLite, "postgresql": PostgreSQL, "spark": Spark}
