"""The sample's own city names: 16 per tribe, in the order of the tribes, and 32 spare ones."""

_BLOCKS = """
Rome Ostia Capua Pompeii Tibur Aquileia Ariminum Mutina Tarentum Beneventum Placentia Verona
Narbo Londinium Tarraco Lugdunum
Babylon Ur Uruk Nippur Lagash Kish Sippar Larsa Isin Borsippa Girsu Umma Adab Mari Kutha Dilbat
Berlin Cologne Aachen Mainz Trier Munich Dresden Ulm Erfurt Kassel Rostock Passau Speyer Worms
Goslar Fulda
Thebes Memphis Giza Abydos Amarna Edfu Tanis Sais Buto Avaris Dendera Aswan Koptos Bubastis Esna
Siwa
Washington Albany Denver Austin Salem Omaha Tulsa Mobile Dayton Tampa Reno Fargo Boise Helena Tacoma
Trenton
Athens Corinth Argos Delphi Sparta Rhodes Miletos Ephesos Megara Olympia Naxos Samos Pella Chalcis
Elis Tegea
Delhi Agra Patna Ujjain Madurai Varanasi Mathura Surat Pune Mysore Kochi Indore Nagpur Puri Gwalior
Ajmer
Moscow Tver Pskov Kazan Tula Suzdal Rostov Samara Perm Omsk Tomsk Kaluga Vologda Kostroma Orel Murom
Ulundi Nobamba Eshowe Dukuza Nongoma Empangeni Melmoth Nkandla Nquthu Mtubatuba Hluhluwe Pongola
Babanango Mahlabatini Mandeni Jozini
Paris Reims Rouen Nantes Lille Metz Nancy Amiens Rennes Arles Nimes Troyes Caen Albi Angers Limoges
Tenochtitlan Texcoco Tlacopan Cholula Tula Chalco Coyoacan Xochimilco Malinalco Toluca Tepoztlan
Otumba Acolman Huexotla Culhuacan Tenayuca
Peking Luoyang Kaifeng Xian Suzhou Wuhan Jinan Taiyuan Datong Anyang Ningbo Fuzhou Kunming Lanzhou
Changsha Guilin
London York Bath Exeter Lincoln Durham Chester Bristol Leeds Derby Ely Wells Hull Bedford Carlisle
Truro
Karakorum Avarga Shangdu Sarai Almaliq Khovd Uliastai Hohhot Olgii Moron Darkhan Erdenet Altai
Choir Baruun Tsetserleg
Lisbon Porto Toledo Seville Venice Genoa Vienna Prague Krakow Riga Oslo Bergen Uppsala Ghent Bruges
Geneva Tunis Fez Timbuktu Axum Kilwa Aden Muscat Isfahan Merv Lhasa Angkor Kyoto Nara Cusco Tikal
Quito
"""
CITY_NAMES = tuple(_BLOCKS.split())
