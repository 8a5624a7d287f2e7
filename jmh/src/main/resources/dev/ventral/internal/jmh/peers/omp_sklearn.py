"""OMP by scikit-learn's orthogonal_mp_gram, with the Gram matrix made beforehand."""

import harness
import numpy as np
from sklearn.linear_model import orthogonal_mp_gram


def main() -> None:
    args = harness.arguments()
    atoms = harness.load(args.folder, "atoms")
    signals = harness.load(args.folder, "signals")
    gram = np.asfortranarray(atoms @ atoms.T)

    def code() -> harness.Floats:
        codes: harness.Floats = orthogonal_mp_gram(
            gram, atoms @ signals.T, n_nonzero_coefs=args.sparsity, copy_Xy=False
        )
        return codes.T

    harness.check_codes(code(), harness.load(args.folder, "codes"))
    # It loops over the signals, so more of them would not raise its rate.
    harness.report(len(signals), args.seconds, [code])


if __name__ == "__main__":
    main()
