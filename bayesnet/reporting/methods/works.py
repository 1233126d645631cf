"""The works that the methods cite."""

# How each is cited in the text, and its entry in the list.
_WORKS = {
    "Abril-Pla et al., 2023": "Abril-Pla, O., et al. (2023). PyMC: A modern, and comprehensive "
    "probabilistic programming framework in Python. PeerJ Computer Science, 9, e1516. "
    "doi:10.7717/peerj-cs.1516",
    "Barber & Drton, 2015": "Barber, R. F., & Drton, M. (2015). High-dimensional Ising model "
    "selection with Bayesian information criteria. Electronic Journal of Statistics, 9(1), "
    "567-607.",
    "Benjamini & Hochberg, 1995": "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false "
    "discovery rate: A practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society, Series B, 57(1), 289-300.",
    "Besag et al., 1995": "Besag, J., Green, P., Higdon, D., & Mengersen, K. (1995). Bayesian "
    "computation and stochastic systems. Statistical Science, 10(1), 3-41.",
    "Blondel et al., 2008": "Blondel, V. D., Guillaume, J.-L., Lambiotte, R., & Lefebvre, E. "
    "(2008). Fast unfolding of communities in large networks. Journal of Statistical Mechanics: "
    "Theory and Experiment, 2008(10), P10008. doi:10.1088/1742-5468/2008/10/P10008",
    "Burger et al. (2023)": "Burger, J., Isvoranu, A.-M., Lunansky, G., Haslbeck, J. M. B., "
    "Epskamp, S., Hoekstra, R. H. A., Fried, E. I., Borsboom, D., & Blanken, T. F. (2023). "
    "Reporting standards for psychological network analyses in cross-sectional data. Psychological "
    "Methods, 28(4), 806-824. doi:10.1037/met0000471",
    "Christensen & Golino, 2021": "Christensen, A. P., & Golino, H. (2021). Estimating the "
    "stability of psychological dimensions via bootstrap exploratory graph analysis: A Monte Carlo "
    "simulation and tutorial. Psych, 3(3), 479-500. doi:10.3390/psych3030032",
    "DiCiccio & Romano, 2017": "DiCiccio, C. J., & Romano, J. P. (2017). Robust permutation tests "
    "for correlation and regression coefficients. Journal of the American Statistical Association, "
    "112(519), 1211-1220. doi:10.1080/01621459.2016.1202117",
    "Epskamp et al., 2018": "Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating "
    "psychological networks and their accuracy: A tutorial paper. Behavior Research Methods, "
    "50(1), 195-212. doi:10.3758/s13428-017-0862-1",
    "Foygel & Drton, 2010": "Foygel, R., & Drton, M. (2010). Extended Bayesian information "
    "criteria for Gaussian graphical models. Advances in Neural Information Processing Systems, "
    "23, 604-612.",
    "Friedman et al., 2008": "Friedman, J., Hastie, T., & Tibshirani, R. (2008). Sparse inverse "
    "covariance estimation with the graphical lasso. Biostatistics, 9(3), 432-441. "
    "doi:10.1093/biostatistics/kxm045",
    "Gelman et al., 1996": "Gelman, A., Meng, X.-L., & Stern, H. (1996). Posterior predictive "
    "assessment of model fitness via realized discrepancies. Statistica Sinica, 6, 733-807.",
    "Haslbeck & Waldorp, 2018": "Haslbeck, J. M. B., & Waldorp, L. J. (2018). How well do network "
    "models predict observations? On the importance of predictability in network models. Behavior "
    "Research Methods, 50, 853-861. doi:10.3758/s13428-017-0910-x",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65-70.",
    "Jones et al., 2021": "Jones, P. J., Ma, R., & McNally, R. J. (2021). Bridge centrality: A "
    "network approach to understanding comorbidity. Multivariate Behavioral Research, 56(2), "
    "353-367. doi:10.1080/00273171.2019.1614898",
    "Olsson, 1979": "Olsson, U. (1979). Maximum likelihood estimation of the polychoric "
    "correlation coefficient. Psychometrika, 44(4), 443-460.",
    "Rao & Wu, 1988": "Rao, J. N. K., & Wu, C. F. J. (1988). Resampling inference with complex "
    "survey data. Journal of the American Statistical Association, 83(401), 231-241. "
    "doi:10.1080/01621459.1988.10478591",
    "Robinaugh et al., 2016": "Robinaugh, D. J., Millner, A. J., & McNally, R. J. (2016). "
    "Identifying highly influential nodes in the complicated grief network. Journal of Abnormal "
    "Psychology, 125(6), 747-757. doi:10.1037/abn0000181",
    "van Borkulo et al., 2014": "van Borkulo, C. D., Borsboom, D., Epskamp, S., Blanken, T. F., "
    "Boschloo, L., Schoevers, R. A., & Waldorp, L. J. (2014). A new method for constructing "
    "networks from binary data. Scientific Reports, 4, 5918. doi:10.1038/srep05918",
    "van Borkulo et al., 2023": "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, J. "
    "J., Tio, P., Schoevers, R. A., Borsboom, D., & Waldorp, L. J. (2023). Comparing network "
    "structures on three aspects: A permutation test. Psychological Methods, 28(6), 1273-1285. "
    "doi:10.1037/met0000476",
    "Vehtari et al., 2021": "Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & Bürkner, P.-C. "
    "(2021). Rank-normalization, folding, and localization: An improved R-hat for assessing "
    "convergence of MCMC. Bayesian Analysis, 16(2), 667-718. doi:10.1214/20-BA1221",
    "Westfall & Young, 1993": "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple "
    "testing: Examples and methods for p-value adjustment. Wiley.",
    "White, 1982": "White, H. (1982). Maximum likelihood estimation of misspecified models. "
    "Econometrica, 50(1), 1-25.",
    "Zhang & Horvath, 2005": "Zhang, B., & Horvath, S. (2005). A general framework for weighted "
    "gene co-expression network analysis. Statistical Applications in Genetics and Molecular "
    "Biology, 4(1), Article 17. doi:10.2202/1544-6115.1128",
}


def references(paragraphs: list[str]) -> list[str]:
    """The works that `paragraphs` cite."""
    text = " ".join(paragraphs)
    return [entry for cited, entry in _WORKS.items() if cited in text]
