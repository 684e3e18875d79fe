"""The canonical text of an expression. Stores hold it, so it must not change."""

from decimal import Decimal

from sympy import Expr
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

_FLOAT_BITS = 990  # a fraction between 2^−990 and 2^990 is a float that can be read back
_LONG_INTEGER = 10**16  # Python writes a float from here on with an exponent


def to_text(expr: Expr) -> str:
    """Text that reads back as exactly this expression."""
    return _Printer().doprint(expr)


class _Printer(StrPrinter):
    def _print_Rational(self, expr: Expr) -> str:
        """A decimal where that is exact, and otherwise a fraction."""
        if abs(expr.p.bit_length() - expr.q.bit_length()) < _FLOAT_BITS:
            digits = repr(expr.p / expr.q)
            if Decimal(digits).as_integer_ratio() == (expr.p, expr.q):
                return digits
        return f"{expr.p}/{expr.q}"

    def _print_Integer(self, expr: Expr) -> str:
        return self._print_Rational(expr) if abs(expr.p) >= _LONG_INTEGER else str(expr.p)

    def _print_Mul(self, expr: Expr) -> str:
        """0.3*a, where SymPy would write 3*a/10."""
        factor, rest = expr.as_coeff_Mul()
        shown = self._print(factor)
        if factor.is_Rational and abs(factor.p) > 1 and factor.q > 1 and "/" not in shown:
            return f"{shown}*{self.parenthesize(rest, PRECEDENCE['Mul'], strict=True)}"
        return super()._print_Mul(expr)

    def _print_Abs(self, expr: Expr) -> str:
        return f"abs({self._print(expr.args[0])})"

    def _print_Exp1(self, expr: Expr) -> str:
        return "exp(1)"

    def _print_Infinity(self, expr: Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, expr: Expr) -> str:
        return "-inf"
