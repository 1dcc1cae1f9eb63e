from datetime import date, timedelta


class Desk:
    def __init__(self, loan_days=21):
        self.loan_days = loan_days
        self.due_dates = {}

    def lend(self, isbn):
        if isbn in self.due_dates:
            raise ValueError(f"{isbn} is already on loan")
        self.due_dates[isbn] = date.today() + timedelta(days=self.loan_days)
        return self.due_dates[isbn]

    def take_back(self, isbn):
        del self.due_dates[isbn]

    def overdue(self, today):
        return sorted(isbn for isbn, due in self.due_dates.items() if due < today)
