"""Student's t and Fisher's F. scipy is slow to import, so each loads it on first use."""


def f_tail(f: float, df: int, residual_df: int) -> float:
    """The p value of an F statistic. For a t statistic, pass t² with `df` 1."""
    from scipy.special import fdtrc

    return float(fdtrc(df, residual_df, f))


def f_quantile(share: float, df: int, residual_df: int) -> float:
    from scipy.special import fdtri

    return float(fdtri(df, residual_df, share))
