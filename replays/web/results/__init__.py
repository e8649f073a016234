"""Result cards, and the links that show them outside the club."""
