"""Databases for the Python suites. Each test gets a copy of its own."""

import uuid
from collections.abc import Iterator

import pytest
from support import Database


def copy_of(template: str) -> Iterator[Database]:
    database = Database(f"kgpredict_{uuid.uuid4().hex}")
    Database("postgres").run(
        f"CREATE DATABASE {database.name} TEMPLATE {template};"
        f"ALTER DATABASE {database.name} SET kgpredict.max_threads = 1"
    )
    yield database
    Database("postgres").run(f"DROP DATABASE {database.name} WITH (FORCE)")


@pytest.fixture
def empty() -> Iterator[Database]:
    yield from copy_of("template0")


@pytest.fixture(scope="session")
def sample_template() -> Iterator[Database]:
    for database in copy_of("template0"):
        database.run("CREATE EXTENSION kgpredict;\n\\i examples/sample.sql")
        yield database


@pytest.fixture
def sample(sample_template: Database) -> Iterator[Database]:
    """The extension and the sample archive."""
    yield from copy_of(sample_template.name)


@pytest.fixture(scope="session")
def trained_template(sample_template: Database) -> Iterator[Database]:
    for database in copy_of(sample_template.name):
        database.run("SELECT FROM kgpredict.train('films', 'triples', 'documents', 'labels')")
        yield database


@pytest.fixture
def trained(trained_template: Database) -> Iterator[Database]:
    """The same, with the model "films"."""
    yield from copy_of(trained_template.name)
