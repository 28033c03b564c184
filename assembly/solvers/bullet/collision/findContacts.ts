import { collideBoxPairs } from "./boxBox";
import { collideBoxRoundPairs } from "./boxRound";
import { BulletBroadPhase } from "./BulletBroadPhase";
import { ContactSet } from "./ContactSet";
import { collideRoundPairs } from "./roundRound";

/** Brings the contacts up to date with the bodies' present poses. */
export function findContacts(broadPhase: BulletBroadPhase, contacts: ContactSet, keepsSphereContacts: bool): void {
  broadPhase.update();
  contacts.beginStep();
  collideRoundPairs(broadPhase.pairsWithBoxes(0), contacts, keepsSphereContacts);
  collideBoxRoundPairs(broadPhase.pairsWithBoxes(1), contacts);
  collideBoxPairs(broadPhase.pairsWithBoxes(2), contacts);
}
