"""The data loading and plotting behind the two scripts."""
