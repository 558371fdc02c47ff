"""Conditions, tests, trees and rule sets: frozen values, and what they mean."""
