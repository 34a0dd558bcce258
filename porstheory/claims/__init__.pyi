from .ledger import Claim as Claim
from .ledger import Finding as Finding
from .ledger import all_claims as all_claims
from .ledger import claim as claim
from .ledger import claim_named as claim_named
from .ledger import errata as errata
