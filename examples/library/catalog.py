import csv
import re
from dataclasses import dataclass


@dataclass
class Book:
    isbn: str
    title: str
    author: str


def load_books(path):
    with path.open(newline="") as file:
        return [Book(**row) for row in csv.DictReader(file)]


def by_author(books, author):
    for book in books:
        if book.author.lower() == author.lower():
            yield book


def slug(title):
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
